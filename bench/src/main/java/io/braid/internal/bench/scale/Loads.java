package io.braid.internal.bench.scale;

import io.braid.client.StreamConfig;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Measurement;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;

/** Several loads at once on a node that is alone, and what they do to its cores. */
final class Loads implements AutoCloseable {
    static final StreamConfig SINGLE = StreamConfig.defaults().withReplicas(1);

    private static final int CHUNK_BYTES = 16 << 10;
    private static final int RECORD_BYTES = 100;

    /** {@code p99Millis} is that of the median load, and {@code busiestShare} that of the core with most bytes. */
    record Figures(double recordsPerSecond, double p99Millis, double crossedShare, double busiestShare) {}

    private final BraidNode node;
    private final LoadTarget target;
    private final List<Load> loads = new ArrayList<>();

    Loads(Testbed testbed) {
        node = testbed.nodes().get(0);
        target = testbed.cluster().connect();
    }

    void add(StreamConfig config, int streams, int producers, long recordsPerSecond) throws InterruptedException {
        Load load = new Load(
                target,
                new Workload(
                        streams,
                        config,
                        producers,
                        0,
                        CHUNK_BYTES,
                        RECORD_BYTES,
                        Duration.ofMillis(1),
                        recordsPerSecond));
        loads.add(load);
        load.start();
    }

    Figures measure(Duration duration) throws IOException, InterruptedException {
        NodeMetrics before = NodeMetrics.of(node);
        List<Measurement> measured = new ArrayList<>();
        ExecutorService watchers = Executors.newCachedThreadPool();
        try {
            List<Callable<Measurement>> watches = loads.stream()
                    .<Callable<Measurement>>map(load -> () -> load.measure(duration))
                    .toList();
            for (Future<Measurement> watch : watchers.invokeAll(watches)) {
                measured.add(watch.get());
            }
        } catch (ExecutionException e) {
            throw new IOException("A load has failed: " + e.getCause(), e);
        } finally {
            watchers.shutdown();
        }
        NodeMetrics after = NodeMetrics.of(node);
        double first = after.since(before, "braid_placement_core_bytes_total{core=\"0\"");
        double second = after.since(before, "braid_placement_core_bytes_total{core=\"1\"");
        return new Figures(
                measured.stream()
                        .mapToDouble(Measurement::acknowledgedPerSecond)
                        .sum(),
                median(measured, each -> each.ack() == null ? 0 : each.ack().p99Millis()),
                after.since(before, "braid_placement_crossed_bytes_total") / (first + second),
                Math.max(first, second) / (first + second));
    }

    /** Stops them, and fails unless all that was acknowledged can be read. */
    void check() throws InterruptedException {
        for (Load load : loads) {
            load.finish().requireComplete();
        }
    }

    @Override
    public void close() {
        loads.forEach(Load::close);
        loads.forEach(Load::discard);
        target.close();
    }

    static <T> double median(List<T> items, ToDoubleFunction<T> figure) {
        return items.stream().mapToDouble(figure).sorted().toArray()[items.size() / 2];
    }
}
