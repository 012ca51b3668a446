package io.braid.internal.jmh;

import io.braid.internal.node.NodePlan;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.message.Failure;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The settings that all benchmarks share. Each has one thread, since the classes that it drives belong to one. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public abstract class Microbenchmark {
    /** A node's defaults. They follow its memory, which is fixed here so that machines can be compared. */
    static NodePlan defaultPlan() {
        return NodePlan.of(NodeSettings.from(Map.of("memory", "4GiB")));
    }

    /** Ends the run, so that a refusal is never measured in place of the work. */
    static void fail(Failure failure) {
        throw new IllegalStateException(failure.message());
    }
}
