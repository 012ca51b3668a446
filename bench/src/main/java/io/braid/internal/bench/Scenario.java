package io.braid.internal.bench;

import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.cli.perf.Workload;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A named load. All have three replicas and records of 100 bytes. */
record Scenario(String name, Workload workload) {
    /** Measured on a bare relay instead of on Kafka and Braid. */
    static final String CEILING = "ceiling";

    static final String BASE = "many-small";

    /** Its workload is where each system's {@link BestSearch} begins. */
    static final String BEST = "kafka-best";

    /** Stands for all scenarios that have a fixed rate. */
    static final String LATENCY = "latency";

    /** Stands for the ceiling, and all scenarios that both systems run. */
    static final String EVERY = "all";

    static final int RECORD_BYTES = 100;
    static final Duration LINGER = Duration.ofMillis(1);
    static final StreamConfig STREAM = StreamConfig.defaults().withReplicas(3);

    /** The scenarios that only Braid runs, with the percentage of {@link #BASE}'s rate that each should reach. */
    static final Map<String, Integer> TARGET_PERCENT = Map.of("many-10k", 80, "many-100k", 50);

    static final List<Scenario> ALL = List.of(
            fullRate(BASE, 512, STREAM, 1, 4, 0),
            fullRate("many-10k", 10_000, STREAM, 1, 4, 0),
            fullRate("many-100k", 100_000, STREAM, 1, 4, 0),
            fullRate("many-small-tail", 512, STREAM, 1, 4, 4),
            fullRate("many-small-fsync", 512, STREAM.withDurability(Durability.FSYNC), 1, 4, 0),
            fullRate("many-clients", 128, STREAM, 16, 16, 0),
            fullRate("few-large", 1, STREAM.withStreamlets(32), 64, 4, 4),
            new Scenario(
                    BEST,
                    new Workload(
                            512, STREAM, 1, 0, 64 << 10, RECORD_BYTES, Duration.ofMillis(100), Workload.FULL_RATE)),
            paced(200),
            paced(5000));

    /** The scenarios with these names, once each and in the order given, leaving out {@link #CEILING}. */
    static List<Scenario> named(List<String> names) {
        return names.stream().flatMap(Scenario::named).distinct().toList();
    }

    static Scenario fullRate(
            String name, int streams, StreamConfig config, int chunkKib, int producers, int consumers) {
        return new Scenario(
                name,
                new Workload(
                        streams,
                        config,
                        producers,
                        consumers,
                        chunkKib << 10,
                        RECORD_BYTES,
                        LINGER,
                        Workload.FULL_RATE));
    }

    boolean runsOn(String system) {
        return system.equals(Contender.BRAID) || !TARGET_PERCENT.containsKey(name);
    }

    boolean isPaced() {
        return workload.recordsPerSecond() != Workload.FULL_RATE;
    }

    /** A light load would take hours to get its paths compiled, so the warm-up has no limit on the rate. */
    Workload warmUpLoad() {
        return new Workload(
                workload.streams(),
                workload.config(),
                workload.producers(),
                workload.consumers(),
                workload.chunkBytes(),
                workload.recordBytes(),
                workload.linger(),
                Workload.FULL_RATE);
    }

    private static Scenario paced(int rate) {
        return new Scenario(
                LATENCY + "-" + rate, new Workload(128, STREAM, 1, 1, 16 << 10, RECORD_BYTES, LINGER, rate));
    }

    private static Stream<Scenario> named(String name) {
        List<Scenario> found = ALL.stream()
                .filter(scenario -> switch (name) {
                    case EVERY -> scenario.runsOn(Contender.KAFKA);
                    case LATENCY -> scenario.isPaced();
                    default -> scenario.name.equals(name);
                })
                .toList();
        if (found.isEmpty() && !name.equals(CEILING)) {
            throw new IllegalArgumentException(
                    "There is no scenario '%s'. Choose from %s.".formatted(name, String.join(", ", new Names())));
        }
        return found.stream();
    }

    /** Every name that {@code bench/run} takes. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(ALL.stream().map(Scenario::name), Stream.of(LATENCY, CEILING, EVERY))
                    .iterator();
        }
    }
}
