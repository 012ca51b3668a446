package io.braid.internal.broker.offsets;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.OffsetRange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through a log's consumer groups for one checkpoint, while they change. Each row is true when it is taken. */
public final class GroupSaver {
    /**
     * One lane can have more finished ranges than an entry holds. This is near the most that fit, since a replay that
     * ends between a lane's entries has its later ranges processed again.
     */
    static final int MAX_SAVED_RANGES = 1 << 16;

    private static final long BEFORE_HEAD = -2;
    private static final long BEFORE_LANES = -1;

    private final GroupStore store;
    private @Nullable String name;
    private long lastLaneId = BEFORE_HEAD;

    public GroupSaver(GroupStore store) {
        this.store = store;
        this.name = store.names().higher("");
    }

    public boolean hasNext() {
        return name != null;
    }

    /** The next changes, with about that many rows in all. */
    public List<GroupChange> next(int rows) {
        List<GroupChange> changes = new ArrayList<>();
        for (int left = rows; left > 0 && name != null; ) {
            left -= 1 + saveNext(name, left, changes);
        }
        return changes;
    }

    private int saveNext(String current, int rows, List<GroupChange> changes) {
        StoredGroup group = store.get(current);
        if (lastLaneId == BEFORE_HEAD) {
            group.saveHead(changes);
            lastLaneId = BEFORE_LANES;
        }
        List<OffsetRange> ranges = new ArrayList<>();
        Iterator<Long> laneIds = group.laneIds().tailSet(lastLaneId, false).iterator();
        int taken = (int) (group.noteBytes() / StoredGroup.BYTES_PER_ROW);
        while (laneIds.hasNext() && (ranges.isEmpty() || taken < rows)) {
            lastLaneId = laneIds.next();
            Progress progress = requireNonNull(group.progress(lastLaneId));
            progress.save(lastLaneId, ranges);
            taken += progress.rows();
        }
        for (int from = 0; from < ranges.size(); from += MAX_SAVED_RANGES) {
            List<OffsetRange> part = ranges.subList(from, Math.min(ranges.size(), from + MAX_SAVED_RANGES));
            changes.add(GroupChange.ofRanges(current, GroupChange.Kind.SAVED, part));
        }
        if (!laneIds.hasNext()) {
            name = store.names().higher(current);
            lastLaneId = BEFORE_HEAD;
        }
        return taken;
    }
}
