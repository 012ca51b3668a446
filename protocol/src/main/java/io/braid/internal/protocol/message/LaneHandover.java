package io.braid.internal.protocol.message;

import java.util.List;

/** What a log must know to go on with a lane that another has stopped at {@code nextOffset}. */
public record LaneHandover(
        long laneId,
        long nextOffset,
        long highestTimestamp,
        int nextGroup,
        long lastWriteMillis,
        List<ProducerRow> producers,
        boolean forgotProducers) {}
