package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.WatchLogs;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A virtual log: its owner, its chain of segments and its lanes. */
final class Log {
    static final int NOBODY = -1;

    final int id;
    final Slot slot;
    final Node home;
    final LaneChanges lanes;
    final NavigableMap<Long, Segment> chain = new TreeMap<>();

    /** The segments of the chain that are not sealed. */
    final NavigableMap<Long, Segment> open = new TreeMap<>();

    Node broker;
    int epoch = 1;

    /** The broker that the log moved from, until its new owner has committed a verdict. */
    int handedOverBy = NOBODY;

    long retireThrough;
    LogPosition checkpoint = LogPosition.START;
    LogPosition checkpointEnd = LogPosition.START;
    AdvanceLog.Losses losses = new AdvanceLog.Losses(0, 0);

    Log(int id, Slot slot, Node home) {
        this.id = id;
        this.slot = slot;
        this.home = home;
        this.broker = home;
        this.lanes = new LaneChanges(id);
    }

    WatchLogs.Assignment assignment() {
        return new WatchLogs.Assignment(id, epoch, slot.durability(), slot.minReplicas(), lanes.version, retireThrough);
    }

    void raiseEpoch() {
        epoch = Math.incrementExact(epoch);
        broker.watchVersion++;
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

    /** Voids the checkpoint if some of it lay beyond what is kept of the segment. */
    void loseTail(long segmentId, int keptBytes) {
        if ((segmentId >= checkpoint.segmentId() && segmentId < checkpointEnd.segmentId())
                || (segmentId == checkpointEnd.segmentId() && keptBytes < checkpointEnd.position())) {
            checkpoint = LogPosition.START;
            checkpointEnd = LogPosition.START;
        }
    }

    void countLoss(long lastStreamId) {
        losses = new AdvanceLog.Losses(Math.incrementExact(losses.count()), lastStreamId);
    }
}
