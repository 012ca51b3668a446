package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.message.WatchLogs;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A virtual log: its owner, its chain of segments and its lanes. */
final class Log {
    final int id;
    final Slot slot;
    final Node broker;
    final LaneChanges lanes;
    final NavigableMap<Long, VirtualSegment> chain = new TreeMap<>();
    int epoch = 1;
    int openSegments;
    LogPosition checkpoint = LogPosition.START;

    Log(int id, Slot slot, Node broker) {
        this.id = id;
        this.slot = slot;
        this.broker = broker;
        this.lanes = new LaneChanges(id);
    }

    WatchLogs.Assignment assignment() {
        return new WatchLogs.Assignment(id, epoch, slot.durability(), lanes.version);
    }
}
