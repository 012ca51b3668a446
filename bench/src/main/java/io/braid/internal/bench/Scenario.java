package io.braid.internal.bench;

import io.braid.internal.cli.perf.Workload;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A named load. All have three replicas, records of 100 bytes, 1 ms of linger and no limit on the rate. */
record Scenario(String name, int streams, int streamlets, int chunkKib, int producers, int consumers, boolean fsync) {
    /** Measured on a bare relay instead of on Kafka and Braid. */
    static final String CEILING = "ceiling";

    static final String BASE = "many-small";

    /** The scenarios that only Braid runs, with the percentage of {@link #BASE}'s rate that each should reach. */
    static final Map<String, Integer> TARGET_PERCENT = Map.of("many-10k", 80, "many-100k", 50);

    static final List<Scenario> ALL = List.of(
            new Scenario(BASE, 512, 1, 1, 4, 0, false),
            new Scenario("many-10k", 10_000, 1, 1, 4, 0, false),
            new Scenario("many-100k", 100_000, 1, 1, 4, 0, false),
            new Scenario("many-small-tail", 512, 1, 1, 4, 4, false),
            new Scenario("many-small-fsync", 512, 1, 1, 4, 0, true),
            new Scenario("many-clients", 128, 1, 16, 16, 0, false),
            new Scenario("few-large", 1, 32, 64, 4, 4, false));

    private static final int REPLICAS = 3;
    private static final int RECORD_BYTES = 100;
    private static final Duration LINGER = Duration.ofMillis(1);

    /** The scenarios with these names, once each and in the order given, leaving out {@link #CEILING}. */
    static List<Scenario> named(List<String> names) {
        return names.stream()
                .distinct()
                .filter(name -> !name.equals(CEILING))
                .map(Scenario::named)
                .toList();
    }

    boolean runsOn(String system) {
        return system.equals(Contender.BRAID) || !TARGET_PERCENT.containsKey(name);
    }

    Workload workload() {
        return new Workload(
                streams,
                streamlets,
                OptionalInt.of(REPLICAS),
                fsync,
                producers,
                consumers,
                chunkKib << 10,
                RECORD_BYTES,
                LINGER,
                Workload.FULL_RATE);
    }

    private static Scenario named(String name) {
        for (Scenario scenario : ALL) {
            if (scenario.name.equals(name)) {
                return scenario;
            }
        }
        throw new IllegalArgumentException(
                "There is no scenario '%s'. Choose from %s.".formatted(name, String.join(", ", new Names())));
    }

    /** Every name that {@code bench/run} takes. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(ALL.stream().map(Scenario::name), Stream.of(CEILING))
                    .iterator();
        }
    }
}
