package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ListLanes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The additions and removals of one log's lanes, in order of version. A stream is one change, and its removal takes the
 * place of its addition.
 */
final class LaneChanges {
    /** A page ends with the stream that takes it to this many lanes. */
    private static final int PAGE_LANES = 50_000;

    private final int logId;
    private final NavigableMap<Long, Change> byVersion = new TreeMap<>();
    private final Deque<Removal> removals = new ArrayDeque<>();

    /** That of the latest change. */
    long version;

    /** How many lanes the log has. */
    int count;

    /** A stream that is there, or one that has been removed. */
    sealed interface Change permits PlacedStream, Removal {}

    record Removal(int logId, long version, long[] laneIds) implements Change {}

    LaneChanges(int logId) {
        this.logId = logId;
    }

    void add(PlacedStream stream, int lanes) {
        put(stream.addedVersion(), stream);
        count += lanes;
    }

    void remove(PlacedStream stream, long removalVersion) {
        long[] laneIds = stream.lanesIn(logId);
        byVersion.remove(stream.addedVersion());
        count -= laneIds.length;
        remember(new Removal(logId, removalVersion, laneIds));
    }

    void remember(Removal removal) {
        put(removal.version(), removal);
        removals.add(removal);
    }

    Collection<Removal> removals() {
        return removals;
    }

    void forgetRemovalsUpTo(long seenVersion) {
        while (!removals.isEmpty() && removals.getFirst().version() <= seenVersion) {
            byVersion.remove(removals.removeFirst().version());
        }
    }

    ListLanes.Result pageAfter(long knownVersion) {
        LongStream.Builder added = LongStream.builder();
        IntStream.Builder maxRecordBytes = IntStream.builder();
        LongStream.Builder removed = LongStream.builder();
        Iterator<Map.Entry<Long, Change>> changes =
                byVersion.tailMap(knownVersion, false).entrySet().iterator();
        long reached = knownVersion;
        int lanes = 0;
        while (lanes < PAGE_LANES && changes.hasNext()) {
            Map.Entry<Long, Change> change = changes.next();
            reached = change.getKey();
            if (change.getValue() instanceof PlacedStream stream) {
                for (long laneId : stream.lanesIn(logId)) {
                    added.add(laneId);
                    maxRecordBytes.add(stream.spec().maxRecordBytes());
                    lanes++;
                }
            } else if (change.getValue() instanceof Removal removal) {
                Arrays.stream(removal.laneIds()).forEach(removed);
                lanes += removal.laneIds().length;
            }
        }
        boolean more = changes.hasNext();
        return new ListLanes.Result(
                more ? reached : version,
                more,
                added.build().toArray(),
                maxRecordBytes.build().toArray(),
                removed.build().toArray());
    }

    private void put(long changeVersion, Change change) {
        byVersion.put(changeVersion, change);
        version = Math.max(version, changeVersion);
    }
}
