package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.WatchLogs;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A virtual log: its owner, its chain of segments and its lanes. */
final class Log {
    static final int NOBODY = -1;

    /** The floor stops rising here, short of an overflow. */
    static final long MAX_FLOOR = 9000 * AdvanceLog.Losses.OFFSETS_PER_LOSS;

    final int id;
    final LaneChanges lanes;
    final LogDecisions decisions = new LogDecisions();

    /** The links, by place. */
    final NavigableMap<Long, Segment> chain = new TreeMap<>();

    /** The index runs, by id. */
    final NavigableMap<Long, Segment> index = new TreeMap<>();

    /** The segments of the chain that are not sealed. */
    final NavigableMap<Long, Segment> open = new TreeMap<>();

    Slot slot;
    Node home;
    Node broker;
    int epoch = 1;

    /** The broker that the log moved from, until its new owner has committed a verdict. */
    int handedOverBy = NOBODY;

    long retireThrough;
    LogPosition checkpoint = LogPosition.START;
    LogPosition checkpointEnd = LogPosition.START;
    AdvanceLog.Losses losses = new AdvanceLog.Losses(0, 0, 0);

    /** The highest offset at which a lane has come from another log. */
    long highestArrival;

    /** That of the latest release of lanes in this epoch. */
    int releaseSequence;

    /** See {@link WatchLogs.Assignment#full}. */
    boolean full;

    @Nullable
    Segment draft;

    private final Segments segments;

    Log(int id, Slot slot, Node home, Segments segments) {
        this.segments = segments;
        this.id = id;
        this.slot = slot;
        this.home = home;
        this.broker = home;
        this.lanes = new LaneChanges(id);
    }

    WatchLogs.Assignment assignment() {
        Log first = slot.isShared() ? home.sharedLogs.getOrDefault(slot.at(slot.brokerId(), 0), this) : this;
        return new WatchLogs.Assignment(
                id, epoch, slot.durability(), slot.minReplicas(), lanes.version, retireThrough, full, first.id);
    }

    void raiseEpoch() {
        epoch = Math.incrementExact(epoch);
        releaseSequence = 0;
        dropDraft();
        broker.watchVersion++;
    }

    /** Its links, its index runs and its draft. */
    List<Segment> segments() {
        List<Segment> all = new ArrayList<>(chain.values());
        all.addAll(index.values());
        if (draft != null) {
            all.add(draft);
        }
        return all;
    }

    void dropDraft() {
        if (draft != null) {
            segments.drop(draft);
        }
    }

    void removeLanes(long version, long[] laneIds, boolean mayReturn) {
        lanes.remember(new LaneChanges.Removal(id, version, laneIds, mayReturn));
        broker.watchVersion++;
    }

    /** Whether {@code segment} is a sealed link of this log that lies wholly before the checkpoint. */
    boolean hasPassed(Segment segment) {
        return segment.log().equals(this)
                && segment.isLink()
                && segment.isSealed()
                && (segment.place() < checkpoint.segmentId()
                        || (segment.place() == checkpoint.segmentId()
                                && (segment.wasDraft() || segment.length() <= checkpoint.position())));
    }

    void moveTo(Node owner) {
        broker.logs.remove(id);
        broker.watchVersion++;
        handedOverBy = broker.id();
        broker = owner;
        owner.logs.put(id, this);
        raiseEpoch();
    }

    /** Has the broker replace all the segments that are open now. There must be one. */
    void retire() {
        if (retireThrough < chain.lastKey()) {
            retireThrough = chain.lastKey();
            broker.watchVersion++;
        }
    }

    /** Whether an open segment that is not retired yet could have more replicas or more racks on {@code backups}. */
    boolean couldSpreadBetterOver(List<Node> backups) {
        int replicas = Math.min(slot.replicas(), backups.size());
        int racks = Math.min(replicas, Racks.count(backups));
        return open.tailMap(retireThrough, false).values().stream()
                .anyMatch(segment -> segment.members().size() < replicas || Racks.count(segment.members()) < racks);
    }

    /** Voids the checkpoint if some of it lay beyond what is kept of the link at {@code place}. */
    void loseTail(long place, int keptBytes) {
        if ((place >= checkpoint.segmentId() && place < checkpointEnd.segmentId())
                || (place == checkpointEnd.segmentId() && keptBytes < checkpointEnd.position())) {
            checkpoint = LogPosition.START;
            checkpointEnd = LogPosition.START;
        }
    }

    void countLoss(long lastStreamId) {
        long step = AdvanceLog.Losses.OFFSETS_PER_LOSS;
        long floor = Math.min(MAX_FLOOR, (Math.max(losses.floor(), highestArrival) / step + 1) * step);
        losses = new AdvanceLog.Losses(Math.incrementExact(losses.count()), floor, lastStreamId);
    }
}
