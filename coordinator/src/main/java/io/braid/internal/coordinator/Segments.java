package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The segments of all logs, and the sealing and allocating of links. */
final class Segments {
    static final int MAX_OPEN_PER_LOG = 1024;

    private final Map<Long, Segment> byId = new HashMap<>();
    private final Counters counters;
    private final Nodes nodes;
    private @Nullable LongConsumer observer;

    Segments(Counters counters, Nodes nodes) {
        this.counters = counters;
        this.nodes = nodes;
    }

    /** Tells {@code changes} of each segment that changes. That is amid a command, so it must only take note. */
    void observe(@Nullable LongConsumer changes) {
        observer = changes;
    }

    @Nullable
    Segment find(long segmentId) {
        return byId.get(segmentId);
    }

    AdvanceLog.Result advance(Log log, Command.Advance command) {
        AdvanceLog request = command.request();
        if (request.after() > counters.lastSegmentId) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "Segment " + request.after() + " was never allocated.");
        }
        request.seals().forEach(seal -> check(log, seal));
        if (request.seals().stream().anyMatch(seal -> seal.lossy() && log.open.containsKey(seal.segmentId()))) {
            log.countLoss(counters.lastStreamId);
        }
        request.seals().forEach(seal -> seal(log, seal));
        log.handedOverBy = Log.NOBODY;

        Collection<Segment> open = log.open.tailMap(request.after(), false).values();
        for (Command.Placement placement : command.placements()) {
            List<Node> backups = nodes.get(placement.backupIds()).stream()
                    .filter(log.full ? Node::isSoundBackup : Node::takesReplicas)
                    .toList();
            if (open.size() < request.wanted()
                    && log.open.size() < MAX_OPEN_PER_LOG
                    && backups.size() >= log.slot.minReplicas()) {
                put(Segment.open(++counters.lastSegmentId, log, backups));
            }
        }
        return new AdvanceLog.Result(
                open.stream().map(Segment::link).toList(),
                open.size() < request.wanted() ? shortfall(log) : "",
                nodes.addresses(),
                log.checkpoint,
                log.losses);
    }

    /** What {@link io.braid.internal.protocol.message.ResolveReplicas} tells a backup of a segment. */
    int lengthOn(int nodeId, long segmentId) {
        Segment segment = byId.get(segmentId);
        boolean elsewhere = segment != null
                && segment.isSealed()
                && segment.members().stream().noneMatch(member -> member.id() == nodeId);
        return elsewhere ? 0 : lengthOf(segmentId);
    }

    /** Whether the id is a place in the log's chain, or that of a segment that has been dropped from some log. */
    boolean mayHaveBeenIn(Log log, long segmentId) {
        return log.chain.containsKey(segmentId) || (wasAllocated(segmentId) && !byId.containsKey(segmentId));
    }

    /** Adds a segment, or replaces the one with its id. One of length 0 is dropped. */
    void put(Segment segment) {
        Segment former = byId.remove(segment.id());
        if (former != null) {
            unlink(former);
            countDrops(former, segment);
        }
        if (segment.length() != 0) {
            byId.put(segment.id(), segment);
            link(segment);
        }
        if (observer != null) {
            observer.accept(segment.id());
        }
    }

    void drop(Segment segment) {
        put(segment.withLength(0));
    }

    void dropAll(Log log) {
        log.segments().forEach(this::drop);
    }

    private static void countDrops(Segment former, Segment next) {
        for (Node member : former.members()) {
            if (former.isSealed() && (next.length() == 0 || !next.members().contains(member))) {
                member.drops++;
            }
        }
    }

    private int lengthOf(long segmentId) {
        Segment segment = byId.get(segmentId);
        if (segment != null) {
            return segment.length();
        }
        return wasAllocated(segmentId) ? 0 : VirtualSegment.OPEN;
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
        for (int nodeId : seal.synced()) {
            if (!nodes.wasRemoved(nodeId)
                    && !(nodes.contains(nodeId) && nodes.get(nodeId).has(Role.BACKUP))) {
                throw new Refused(ErrorCode.INVALID_REQUEST, "Node " + nodeId + " is not a backup.");
            }
        }
    }

    private void seal(Log log, AdvanceLog.Seal seal) {
        Segment open = log.open.get(seal.segmentId());
        if (open == null) {
            return;
        }
        Segment sealed = open.withLength(seal.length());
        for (Node backup : nodes.get(seal.synced())) {
            if (backup.removed) {
                continue;
            }
            // The broker may have heard of the sync before the backup lost its files.
            boolean mayBeLost = open.id() <= backup.watermarks.lostAnythingThrough();
            sealed = mayBeLost ? sealed.withMember(backup) : sealed.withVerified(backup);
        }
        put(sealed);
        if (seal.lossy()) {
            log.loseTail(open.id(), seal.length());
        }
    }

    private static void link(Segment segment) {
        Log log = segment.log();
        segment.members().forEach(member -> member.segments.put(segment.id(), segment));
        if (segment.isDraft()) {
            log.draft = segment;
        } else if (segment.isRun()) {
            log.index.put(segment.id(), segment);
        } else {
            log.chain.put(segment.place(), segment);
            if (!segment.isSealed()) {
                log.open.put(segment.id(), segment);
                segment.members().forEach(member -> member.openReplicas++);
            }
        }
    }

    private static void unlink(Segment segment) {
        Log log = segment.log();
        segment.members().forEach(member -> member.segments.remove(segment.id()));
        if (segment.isDraft()) {
            log.draft = null;
        } else if (segment.isRun()) {
            log.index.remove(segment.id());
        } else {
            log.chain.remove(segment.place());
            if (!segment.isSealed()) {
                log.open.remove(segment.id());
                segment.members().forEach(member -> member.openReplicas--);
            }
        }
    }

    private boolean wasAllocated(long segmentId) {
        return segmentId >= 1 && segmentId <= counters.lastSegmentId;
    }

    private String shortfall(Log log) {
        if (log.open.size() >= MAX_OPEN_PER_LOG) {
            return "Log " + log.id + " has " + MAX_OPEN_PER_LOG + " open segments, which is the limit.";
        }
        return tooFewBackups(log);
    }

    String tooFewBackups(Log log) {
        return "Log " + log.id + " writes only with min-replicas (" + log.slot.minReplicas()
                + ") or more backups, and " + nodes.takingReplicas().size() + " of the cluster's "
                + nodes.withRole(Role.BACKUP).size() + " can take a replica.";
    }
}
