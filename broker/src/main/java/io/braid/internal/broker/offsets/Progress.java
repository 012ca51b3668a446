package io.braid.internal.broker.offsets;

import io.braid.internal.protocol.message.OffsetRange;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What a consumer group has processed of one lane: all below an offset, and in shared mode some ranges beyond it. */
public final class Progress {
    private final String stream;
    private long offset;
    private int leaderEpoch;
    private String metadata;

    /** The end of each range by its first offset. None touches another, or the offset. */
    private NavigableMap<Long, Long> ahead = Collections.emptyNavigableMap();

    Progress(OffsetRange committed) {
        this.stream = committed.stream();
        this.offset = committed.endOffset();
        this.leaderEpoch = committed.leaderEpoch();
        this.metadata = committed.metadata();
    }

    public OffsetRange committed(long laneId) {
        return new OffsetRange(stream, laneId, 0, offset, leaderEpoch, metadata);
    }

    public String stream() {
        return stream;
    }

    public long offset() {
        return offset;
    }

    public long finishedAhead() {
        return ahead.entrySet().stream()
                .mapToLong(range -> range.getValue() - range.getKey())
                .sum();
    }

    /** The first offset from {@code from} on that is not processed. */
    public long nextOpen(long from) {
        Map.Entry<Long, Long> around = ahead.floorEntry(from);
        return Math.max(Math.max(from, offset), around == null ? 0 : around.getValue());
    }

    /** The first offset that is processed after an open one, or the largest number. */
    public long nextFinished(long open) {
        return Objects.requireNonNullElse(ahead.higherKey(open), Long.MAX_VALUE);
    }

    int rows() {
        return 1 + ahead.size() + metadata.length() / StoredGroup.BYTES_PER_ROW;
    }

    void finish(long firstOffset, long endOffset) {
        if (firstOffset >= endOffset) {
            return;
        }
        Map.Entry<Long, Long> before = ahead.floorEntry(firstOffset);
        long first = before != null && before.getValue() >= firstOffset ? before.getKey() : firstOffset;
        long end = nextOpen(endOffset);
        if (ahead.isEmpty()) {
            ahead = new TreeMap<>();
        }
        ahead.subMap(first, end).clear();
        if (first <= offset) {
            offset = end;
            leaderEpoch = OffsetRange.NO_EPOCH;
            metadata = "";
        } else {
            ahead.put(first, end);
        }
    }

    void save(long laneId, List<OffsetRange> ranges) {
        ranges.add(committed(laneId));
        ahead.forEach((first, end) -> ranges.add(new OffsetRange(stream, laneId, first, end)));
    }
}
