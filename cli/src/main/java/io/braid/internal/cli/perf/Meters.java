package io.braid.internal.cli.perf;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** What all the threads of one load count together. Latencies are in nanoseconds. */
final class Meters {
    private static final int SIGNIFICANT_DIGITS = 3;

    final LongAdder acknowledged = new LongAdder();
    final LongAdder failed = new LongAdder();
    final LongAdder read = new LongAdder();
    final Recorder ackLatency = new Recorder(SIGNIFICANT_DIGITS);
    final Recorder endToEndLatency = new Recorder(SIGNIFICANT_DIGITS);
    final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
}
