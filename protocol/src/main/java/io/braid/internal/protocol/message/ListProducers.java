package io.braid.internal.protocol.message;

import java.util.List;

/** Lists the producers that a lane remembers. */
public record ListProducers(int logId, long laneId) implements Request<ListProducers.Result> {
    public record Result(List<Listed> producers) {}

    /** {@code openOffset} is where its undecided transaction begins, or -1. */
    public record Listed(ProducerRow producer, long openOffset) {}
}
