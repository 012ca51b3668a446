package io.braid.internal.flink.source;

import io.braid.client.StreamLane;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * What is left to read of a lane, or of one of its groups.
 *
 * @param streamId tells the stream from an earlier or later one of its name
 * @param part which of the lane's splits this is; 0 unless the lane is split by group
 * @param stopOffset the first offset that is not read, or {@link #NO_STOP}
 * @param followsStart whether any earliest record will do, as none has been promised yet
 */
public record LaneSplit(StreamLane lane, long streamId, int part, long offset, long stopOffset, boolean followsStart)
        implements SourceSplit {
    static final long NO_STOP = Long.MAX_VALUE;

    public LaneSplit {
        if (part < 0 || offset < 0 || stopOffset < offset) {
            throw new IllegalArgumentException(
                    "Part " + part + " of " + lane + " cannot run from offset " + offset + " to " + stopOffset + ".");
        }
    }

    @Override
    public String splitId() {
        return lane + "/" + streamId + "/" + part;
    }

    /** What is left from {@code position} on. Records that expire from there are a loss. */
    LaneSplit from(long position) {
        return new LaneSplit(lane, streamId, part, position, stopOffset, false);
    }
}
