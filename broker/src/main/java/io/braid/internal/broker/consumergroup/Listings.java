package io.braid.internal.broker.consumergroup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.broker.offsets.Progress;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;
import io.braid.internal.protocol.message.ListConsumerGroups;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberRow;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Pages of what a log's consumer groups store and hold. */
final class Listings {
    private static final int PAGE = ConsumerGroupRequest.MAX_ROWS;

    private final GroupStore store;
    private final Rosters rosters;
    private final Lodging lodging;

    Listings(GroupStore store, Rosters rosters, Lodging lodging) {
        this.lodging = lodging;
        this.store = store;
        this.rosters = rosters;
    }

    ListConsumerGroups.Result namesAfter(String after) {
        List<String> names =
                store.names().tailSet(after, false).stream().limit(PAGE).toList();
        return new ListConsumerGroups.Result(names, names.size() == PAGE);
    }

    DescribeConsumerGroup.Result describe(DescribeConsumerGroup request) {
        String name = request.consumerGroup();
        List<LaneRow> lanes = lanesAfter(name, request.afterLaneId());
        List<MemberRow> members = store.get(name).hasGuests()
                ? lodging.guests().members(name)
                : List.copyOf(store.get(name).members());
        return new DescribeConsumerGroup.Result(store.names().contains(name), members, lanes, lanes.size() == PAGE);
    }

    List<LaneRow> lanesAfter(String name, long afterLaneId) {
        StoredGroup stored = store.get(name);
        Roster roster = rosters.get(name);
        NavigableMap<Long, String> streams = new TreeMap<>();
        stored.pendingRanges()
                .filter(range -> range.laneId() > afterLaneId)
                .forEach(range -> streams.put(range.laneId(), range.stream()));
        stored.laneIds().tailSet(afterLaneId, false).stream()
                .limit(PAGE)
                .forEach(laneId -> streams.put(laneId, requireNonNull(stored.progress(laneId)).stream()));
        if (roster != null) {
            roster.seats().laneIds().tailSet(afterLaneId, false).stream()
                    .map(laneId -> requireNonNull(roster.seats().get(laneId)))
                    .filter(seat -> seat.stream != null)
                    .limit(PAGE)
                    .forEach(seat -> streams.put(seat.laneId, requireNonNull(seat.stream).name));
        }
        return streams.entrySet().stream()
                .limit(PAGE)
                .map(lane -> rowOf(lane.getValue(), lane.getKey(), stored, roster))
                .toList();
    }

    private static LaneRow rowOf(String stream, long laneId, StoredGroup stored, @Nullable Roster roster) {
        Seat seat = roster == null ? null : roster.seats().get(laneId);
        Progress progress = stored.progress(laneId);
        return new LaneRow(
                stream,
                laneId,
                progress == null ? MemberHeartbeat.Grant.NO_OFFSET : progress.offset(),
                progress == null ? 0 : progress.finishedAhead(),
                seat == null || seat.holder == null || seat.holder.row.shared() ? 0 : seat.holder.row.memberId(),
                stored.isPending(laneId));
    }
}
