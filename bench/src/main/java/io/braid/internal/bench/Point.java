package io.braid.internal.bench;

import io.braid.client.StreamConfig;

/**
 * One run of a sweep. Figures that have a point in common measure it once.
 *
 * @param logs shared virtual logs per broker, or 0 for Kafka
 */
record Point(
        int logs,
        int streams,
        int streamlets,
        int activeGroups,
        int replicas,
        int producers,
        int consumers,
        int chunkKib) {
    static final int KAFKA = 0;

    /** Kafka has nothing like active groups. */
    Point {
        activeGroups = logs == KAFKA ? 1 : activeGroups;
    }

    String system() {
        return logs == KAFKA ? Contender.KAFKA : Contender.BRAID;
    }

    /** Its name tells it from all other points of its system. */
    Scenario scenario() {
        String name = "logs=%d streams=%dx%dx%d R=%d clients=%d+%d chunk=%dKiB"
                .formatted(logs, streams, streamlets, activeGroups, replicas, producers, consumers, chunkKib);
        StreamConfig config = StreamConfig.defaults()
                .withStreamlets(streamlets)
                .withActiveGroups(activeGroups)
                .withReplicas(replicas);
        return Scenario.fullRate(name, streams, config, chunkKib, producers, consumers);
    }
}
