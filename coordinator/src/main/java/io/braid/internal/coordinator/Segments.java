package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The chains of all logs: sealing, dropping and allocating virtual segments. */
final class Segments {
    static final int MAX_OPEN_PER_LOG = 1024;

    private final Map<Long, Log> logBySegment = new HashMap<>();
    private final Counters counters;
    private final Nodes nodes;

    Segments(Counters counters, Nodes nodes) {
        this.counters = counters;
        this.nodes = nodes;
    }

    AdvanceLog.Result advance(Log log, Command.Advance command) {
        AdvanceLog request = command.request();
        if (request.after() > counters.lastSegmentId) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "Segment " + request.after() + " was never allocated.");
        }
        request.seals().forEach(seal -> check(log, seal));
        request.seals().forEach(seal -> seal(log, seal));

        List<VirtualSegment> open =
                new ArrayList<>(log.chain.tailMap(request.after(), false).values());
        open.removeIf(VirtualSegment::isSealed);
        for (Command.Placement placement : command.placements()) {
            if (open.size() < request.wanted()
                    && log.openSegments < MAX_OPEN_PER_LOG
                    && Arrays.stream(placement.backupIds())
                            .mapToObj(nodes::get)
                            .allMatch(node -> node.has(Role.BACKUP))) {
                VirtualSegment segment =
                        new VirtualSegment(++counters.lastSegmentId, placement.backupIds(), VirtualSegment.OPEN);
                put(log, segment);
                open.add(segment);
            }
        }
        return new AdvanceLog.Result(open, open.size() < request.wanted() ? shortfall(log) : "", nodes.addresses());
    }

    /** What {@link io.braid.internal.protocol.message.ResolveReplicas} says of a segment. */
    int lengthOf(long segmentId) {
        Log log = logBySegment.get(segmentId);
        if (log != null) {
            return requireNonNull(log.chain.get(segmentId)).length();
        }
        return wasAllocated(segmentId) ? 0 : VirtualSegment.OPEN;
    }

    /** Whether the segment is in the log's chain, or has been dropped from some chain. */
    boolean mayHaveBeenIn(Log log, long segmentId) {
        return log.chain.containsKey(segmentId) || (wasAllocated(segmentId) && !logBySegment.containsKey(segmentId));
    }

    void put(Log log, VirtualSegment segment) {
        log.chain.put(segment.segmentId(), segment);
        logBySegment.put(segment.segmentId(), log);
        count(log, segment, 1);
    }

    void dropAll(Log log) {
        List.copyOf(log.chain.values()).forEach(segment -> drop(log, segment));
    }

    private void check(Log log, AdvanceLog.Seal seal) {
        if (!mayHaveBeenIn(log, seal.segmentId())) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "Log " + log.id + " has no segment " + seal.segmentId() + ".");
        }
        int length = lengthOf(seal.segmentId());
        if (length != VirtualSegment.OPEN && length != seal.length()) {
            throw new Refused(
                    ErrorCode.INVALID_REQUEST,
                    "Segment " + seal.segmentId() + " of log " + log.id + " is sealed at " + length
                            + " bytes, and cannot be sealed at " + seal.length() + ".");
        }
    }

    private void seal(Log log, AdvanceLog.Seal seal) {
        VirtualSegment segment = log.chain.get(seal.segmentId());
        if (segment != null && !segment.isSealed()) {
            drop(log, segment);
            if (seal.length() > 0) {
                put(log, segment.sealedAt(seal.length()));
            }
        }
    }

    private void drop(Log log, VirtualSegment segment) {
        log.chain.remove(segment.segmentId());
        logBySegment.remove(segment.segmentId());
        count(log, segment, -1);
    }

    private void count(Log log, VirtualSegment segment, int change) {
        int openChange = segment.isSealed() ? 0 : change;
        log.openSegments += openChange;
        for (int backupId : segment.replicas()) {
            Node backup = nodes.get(backupId);
            backup.replicas += change;
            backup.openReplicas += openChange;
        }
    }

    private boolean wasAllocated(long segmentId) {
        return segmentId >= 1 && segmentId <= counters.lastSegmentId;
    }

    private String shortfall(Log log) {
        if (log.openSegments >= MAX_OPEN_PER_LOG) {
            return "Log " + log.id + " has " + MAX_OPEN_PER_LOG + " open segments, which is the limit.";
        }
        return "Log " + log.id + " needs " + log.slot.replicas() + " backups for a segment, and the cluster has "
                + nodes.withRole(Role.BACKUP).size() + ".";
    }
}
