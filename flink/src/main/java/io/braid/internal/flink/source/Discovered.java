package io.braid.internal.flink.source;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The streams for which splits have been made. Immutable.
 *
 * @param clusterId empty until the first discovery
 * @param streams by id; one that is deleted is forgotten
 * @param complete whether the source has a stop, and every split up to it has been made
 */
public record Discovered(String clusterId, Map<Long, Known> streams, boolean complete) {
    static final Discovered NOTHING = new Discovered("", Map.of(), false);

    /** A stream, and how many of its lanes have splits. */
    public record Known(String name, int lanes) {}

    boolean isNothing() {
        return clusterId.isEmpty();
    }

    /** Without the streams that a restored job no longer asks for. */
    Discovered within(StreamChoice choice) {
        Map<Long, Known> kept = new LinkedHashMap<>(streams);
        kept.values().removeIf(stream -> !choice.includes(stream.name()));
        return new Discovered(clusterId, kept, complete);
    }
}
