package io.braid.internal.bench;

import io.braid.internal.cli.perf.Measurement;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The runs of one scenario on one system.
 *
 * @param load the clients' settings, in words
 * @param bytesPerRecord in a full chunk of Braid's, or in the relay's frames
 * @param warm false when a warm-up ended while the rate was still rising
 */
record Result(String scenario, String system, String load, double bytesPerRecord, boolean warm, List<Run> runs) {

    /** From send to consumer. A run in which nothing arrived counts as endless. */
    Spread latency(ToDoubleFunction<Measurement.Latency> millis) {
        return spread(run -> run.e2e() == null ? Double.POSITIVE_INFINITY : millis.applyAsDouble(run.e2e()));
    }

    double bytesPerSecond() {
        return spread(Run::ackedPerS).median() * bytesPerRecord;
    }

    Spread spread(ToDoubleFunction<Run> figure) {
        return Spread.of(runs, figure);
    }
}
