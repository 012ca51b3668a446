package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.chore.Chore;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Goes through a log's consumer groups now and then, a page at a step, and drops the lanes of deleted streams. */
final class GroupSweeper implements Chore {
    private static final int CLEANER_INTERVALS_BETWEEN_SWEEPS = 60;

    private final Journal journal;
    private final Tenure tenure;
    private final Rosters rosters;
    private final Listings listings;
    private long dueNanos;

    /** Null between sweeps. */
    private @Nullable String name;

    private long lastLaneId;

    GroupSweeper(Journal journal, Rosters rosters, Listings listings) {
        this.journal = journal;
        this.tenure = journal.tenure();
        this.rosters = rosters;
        this.listings = listings;
        this.dueNanos = tenure.core().loop().nanoTime();
    }

    @Override
    public void step(Reply<Boolean> reply) {
        long nowNanos = tenure.core().loop().nanoTime();
        if (name == null && nowNanos - dueNanos >= 0) {
            dueNanos = nowNanos
                    + CLEANER_INTERVALS_BETWEEN_SWEEPS
                            * tenure.core().config().cleanerInterval().toNanos();
            goOnAfter("");
        }
        String current = name;
        if (current == null || journal.refusal(0) != null) {
            reply.ok(false);
            return;
        }
        List<LaneRow> lanes = listings.lanesAfter(current, lastLaneId);
        if (lanes.isEmpty()) {
            goOnAfter(current);
            reply.ok(true);
            return;
        }
        List<String> streams = lanes.stream().map(LaneRow::stream).distinct().toList();
        tenure.coordinator()
                .call(
                        new LookupStreams(streams),
                        found -> {
                            sweep(current, lanes, Set.copyOf(streams.subList(0, found.answered())), found.streams());
                            // A rest after each full page spares the coordinator.
                            reply.ok(lanes.size() < ConsumerGroupRequest.MAX_ROWS);
                        },
                        reply::fail);
    }

    private void sweep(
            String current, List<LaneRow> lanes, Set<String> answered, List<LookupStreams.StreamRoute> routes) {
        Set<Long> liveIds =
                routes.stream().map(route -> route.stream().streamId()).collect(Collectors.toSet());
        Roster roster = rosters.get(current);
        List<OffsetRange> gone = new ArrayList<>();
        for (LaneRow lane : lanes) {
            if (!answered.contains(lane.stream())) {
                break;
            }
            lastLaneId = lane.laneId();
            if (!liveIds.contains(LaneId.streamId(lane.laneId()))) {
                gone.add(new OffsetRange("", lane.laneId(), 0, 0));
                if (roster != null) {
                    roster.onDeleted(LaneId.streamId(lane.laneId()));
                }
            }
        }
        if (!gone.isEmpty()) {
            journal.write(GroupChange.ofRanges(current, GroupChange.Kind.FORGOTTEN, gone));
        }
    }

    private void goOnAfter(String previous) {
        name = journal.store().names().higher(previous);
        lastLaneId = -1;
    }
}
