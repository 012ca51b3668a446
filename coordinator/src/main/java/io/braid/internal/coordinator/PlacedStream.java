package io.braid.internal.coordinator;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A stream and where its lanes are.
 *
 * @param addedVersion the version at which its logs gained its lanes
 * @param logIds the log of each lane, by lane index
 */
record PlacedStream(String name, long id, StreamSpec spec, long addedVersion, int[] logIds)
        implements LaneChanges.Change {

    StreamEntry entry() {
        return new StreamEntry(name, id, spec);
    }

    long[] lanesIn(int logId) {
        return IntStream.range(0, logIds.length)
                .filter(index -> logIds[index] == logId)
                .mapToLong(index -> LaneId.of(id, index))
                .toArray();
    }

    Map<Integer, Integer> laneCountsByLog() {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int logId : logIds) {
            counts.merge(logId, 1, Integer::sum);
        }
        return counts;
    }
}
