package io.braid.internal.bench;

import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.perf.Workload;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Looks for a system's best chunk size, linger and number of producers, one after the other. */
final class BestSearch {
    /** Measures a load once, and yields its records per second. */
    interface Probe {
        double rateOf(Workload workload) throws IOException, InterruptedException;
    }

    private record Axis(List<Integer> values, BiFunction<Workload, Integer, Workload> set) {}

    private static final List<Axis> AXES = List.of(
            new Axis(
                    List.of(16 << 10, 64 << 10, 128 << 10, 256 << 10),
                    (load, bytes) -> with(load, bytes, load.linger(), load.producers())),
            new Axis(
                    List.of(1, 10, 100, 1000),
                    (load, millis) -> with(load, load.chunkBytes(), Duration.ofMillis(millis), load.producers())),
            new Axis(List.of(1, 2, 4), (load, producers) -> with(load, load.chunkBytes(), load.linger(), producers)));

    private BestSearch() {}

    static Workload run(Workload first, Probe probe) throws IOException, InterruptedException {
        Map<Workload, Double> rates = new LinkedHashMap<>();
        Workload best = first;
        for (Axis axis : AXES) {
            for (int value : axis.values) {
                Workload candidate = axis.set.apply(best, value);
                if (!rates.containsKey(candidate)) {
                    rates.put(candidate, probe.rateOf(candidate));
                }
            }
            best = Collections.max(rates.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
        }
        return best;
    }

    static String describe(Workload load) {
        return "chunks of %s, %d ms of linger, %s"
                .formatted(
                        Units.formatBytes(load.chunkBytes()),
                        load.linger().toMillis(),
                        Words.count(load.producers(), "producer"));
    }

    private static Workload with(Workload load, int chunkBytes, Duration linger, int producers) {
        return new Workload(
                load.streams(),
                load.config(),
                producers,
                load.consumers(),
                chunkBytes,
                load.recordBytes(),
                linger,
                load.recordsPerSecond());
    }
}
