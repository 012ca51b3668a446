package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.offsets.Progress;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The work of a consumer group in shared mode. A unit is what is left of one of a lane's groups: neither finished nor
 * with a member. Only what is finished is stored. Members claim and report the rest again to a new owner of the log.
 */
final class Backlogs {
    /** Few, so that the first member leaves work for the others. A member reads one range of a lane at a time. */
    private static final int FEW_LANES = 8;

    /** Where many lanes wait, a member takes up to a quarter of its share, or round trips would set the pace. */
    private static final int MANY_LANES = 1024;

    /** Groups beyond these make one unit with the last. */
    private static final int MAX_GROUPS_PER_LANE = 1 << 16;

    private record Lease(Member member, OffsetRange range) {}

    private static final class Backlog {
        final NavigableSet<Long> firstOffsets = new TreeSet<>();
        final NavigableMap<Long, Lease> leases = new TreeMap<>();
        long endOffset;
    }

    private final Seats seats;
    private final Budget budget;
    private final Map<Long, Backlog> byLaneId = new HashMap<>();

    /** The lanes that may have a unit, in the order of their turns. */
    private final Set<Long> ready = new LinkedHashSet<>();

    Backlogs(Seats seats, Budget budget) {
        this.seats = seats;
        this.budget = budget;
    }

    void report(MemberHeartbeat.Backlog report) {
        Backlog backlog = of(report.laneId());
        for (long firstOffset : report.firstOffsets()) {
            if (backlog.firstOffsets.size() < MAX_GROUPS_PER_LANE
                    && budget.hasRoom(1)
                    && backlog.firstOffsets.add(firstOffset)) {
                budget.add(1);
            }
        }
        backlog.endOffset = Math.max(backlog.endOffset, report.endOffset());
        ready.add(report.laneId());
    }

    /** Makes these the member's ranges. One that has gone to another meanwhile is simply read twice. */
    void claim(Member member, MemberHeartbeat.Claims claims, StoredGroup stored) {
        remove(member);
        claims.ranges().forEach(range -> lease(member, range));
        claims.ranges().forEach(range -> onFinished(range.laneId(), stored));
        LongStream.of(claims.readingLaneIds()).forEach(member.readingLaneIds::add);
    }

    void remove(Member member) {
        List.copyOf(member.ranges).forEach(range -> end(new Lease(member, range)));
        member.newRanges.clear();
        member.readingLaneIds.clear();
    }

    void onFinished(long laneId, StoredGroup stored) {
        Backlog backlog = byLaneId.get(laneId);
        Progress progress = stored.progress(laneId);
        if (backlog != null && progress != null) {
            backlog.leases.values().stream()
                    .filter(lease -> progress.nextOpen(lease.range.firstOffset()) >= lease.range.endOffset())
                    .toList()
                    .forEach(this::end);
            Set<Long> passed = backlog.firstOffsets.headSet(progress.offset(), true);
            budget.add(-passed.size());
            passed.clear();
        }
    }

    /** Call it before the stream's seats go. */
    void withdraw(long streamId) {
        seats.laneIds()
                .subSet(LaneId.of(streamId, 0), LaneId.of(streamId + 1, 0))
                .forEach(this::drop);
    }

    void clear() {
        List.copyOf(byLaneId.keySet()).forEach(this::drop);
    }

    /** Goes round the members, a unit each, until none can take another. */
    void deal(Collection<Member> members, StoredGroup stored) {
        List<Member> hungry = new ArrayList<>(ready.isEmpty() ? List.of() : members);
        hungry.sort(Comparator.comparingInt(member -> member.readingLaneIds.size()));
        int maxReading = Math.max(FEW_LANES, Math.min(MANY_LANES, ready.size() / 4 / Math.max(1, members.size())));
        while (!hungry.isEmpty()) {
            hungry.removeIf(member -> member.readingLaneIds.size() >= maxReading || !dealOne(member, stored));
        }
    }

    private boolean dealOne(Member member, StoredGroup stored) {
        if (member.ranges.size() >= ConsumerGroupRequest.MAX_ROWS) {
            return false;
        }
        for (Iterator<Long> laneIds = ready.iterator(); laneIds.hasNext(); ) {
            long laneId = laneIds.next();
            Seat seat = seats.get(laneId);
            if (seat != null && (!seat.suits(member) || member.readingLaneIds.contains(laneId))) {
                continue;
            }
            laneIds.remove();
            OffsetRange unit = seat == null ? null : nextUnit(laneId, stored.progress(laneId));
            if (unit != null) {
                lease(member, unit);
                member.newRanges.add(unit);
                member.readingLaneIds.add(laneId);
                ready.add(laneId);
                return true;
            }
        }
        return false;
    }

    private @Nullable OffsetRange nextUnit(long laneId, @Nullable Progress progress) {
        if (progress == null) {
            return null;
        }
        Backlog backlog = of(laneId);
        long first = progress.offset();
        long end = backlog.endOffset;
        for (Lease lease : backlog.leases.values()) {
            if (lease.range.firstOffset() > first) {
                end = Math.min(end, lease.range.firstOffset());
                break;
            }
            first = progress.nextOpen(Math.max(first, lease.range.endOffset()));
        }
        end = Math.min(end, progress.nextFinished(first));
        end = Math.min(end, Objects.requireNonNullElse(backlog.firstOffsets.higher(first), end));
        return first < end ? new OffsetRange(progress.stream(), laneId, first, end) : null;
    }

    private void lease(Member member, OffsetRange range) {
        if (of(range.laneId()).leases.putIfAbsent(range.firstOffset(), new Lease(member, range)) == null) {
            member.ranges.add(range);
        }
    }

    private void end(Lease lease) {
        lease.member.ranges.remove(lease.range);
        of(lease.range.laneId()).leases.remove(lease.range.firstOffset());
        ready.add(lease.range.laneId());
    }

    private void drop(long laneId) {
        Backlog backlog = byLaneId.remove(laneId);
        ready.remove(laneId);
        if (backlog != null) {
            backlog.leases.values().forEach(lease -> lease.member.ranges.remove(lease.range));
            budget.add(-backlog.firstOffsets.size());
        }
    }

    private Backlog of(long laneId) {
        return byLaneId.computeIfAbsent(laneId, id -> new Backlog());
    }
}
