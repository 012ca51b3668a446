package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Appends chunks. The payload is the chunks, section after section. The answer comes when all are durable or refused.
 */
public record Produce(List<Section> sections) implements Request<Produce.Result> {
    /** A run of chunks for lanes of one log, which lets a broker hand them to a core without reading them. */
    public record Section(int logId, int chunks, int bytes) {}

    /** {@code offsets} has each chunk's base offset in the order sent, or -1 where a refusal covers it. */
    public record Result(long[] offsets, List<Refusal> refusals, List<Stamp> stamps) {
        public Result(long[] offsets, List<Refusal> refusals) {
            this(offsets, refusals, List.of());
        }
    }

    /** The time that the broker has put in place of the timestamps of the chunk at {@code index}. */
    public record Stamp(int index, long timestamp) {}
}
