package io.braid.client;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a stream held when its brokers were asked. */
public interface StreamUsage {
    /** The size of one copy of the chunks that are kept. It lags a few seconds behind a trim. */
    long storedBytes();

    /** When a broker last took a record, by its clock. Empty when none ever has. */
    Optional<Instant> lastWrite();

    /** Where each lane's oldest kept record is, in the order of {@link StreamInfo#lanes}. */
    List<Position> startPositions();

    /** The position after each lane's newest record, in the same order. */
    List<Position> endPositions();
}
