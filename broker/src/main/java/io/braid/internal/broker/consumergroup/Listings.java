package io.braid.internal.broker.consumergroup;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.broker.offsets.GroupStore;
import java.util.List;
import io.braid.internal.protocol.message.ListConsumerGroups;
import io.braid.internal.protocol.message.MemberHeartbeat;
import org.jspecify.annotations.Nullable;
import io.braid.internal.broker.offsets.Progress;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.broker.offsets.StoredGroup;
import java.util.stream.Stream;
import static java.util.Objects.requireNonNull;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;

/** Pages of what a log's consumer groups store and hold. */
final class Listings {
    private static final int PAGE = ConsumerGroupRequest.MAX_ROWS;

    private final GroupStore store;
    private final Rosters rosters;

    Listings(GroupStore store, Rosters rosters) {
        this.store = store;
        this.rosters = rosters;
    }

    ListConsumerGroups.Result namesAfter(String after) {
        List<String> names = store.names().tailSet(after, false).stream().limit(PAGE).toList();
        return new ListConsumerGroups.Result(names, names.size() == PAGE);
    }

    void describe(DescribeConsumerGroup request, Reply<DescribeConsumerGroup.Result> reply) {
        String name = request.consumerGroup();
        StoredGroup stored = store.get(name);
        if (request.stable() && stored.hasPending()) {
            reply.fail(ErrorCode.UNAVAILABLE.because("An undecided transaction has positions of the consumer group '"
                    + name + "'. `braid transaction list` shows it."));
        } else {
            List<LaneRow> lanes = lanesAfter(name, request.afterLaneId());
            reply.ok(new DescribeConsumerGroup.Result(
                    store.names().contains(name), List.copyOf(stored.members()), lanes, lanes.size() == PAGE));
        }
    }

    List<LaneRow> lanesAfter(String name, long afterLaneId) {
        StoredGroup stored = store.get(name);
        Roster roster = rosters.get(name);
        Stream<Long> subscribed = roster == null
                ? Stream.empty()
                : roster.seats().laneIds().tailSet(afterLaneId, false).stream()
                        .filter(laneId -> requireNonNull(roster.seats().get(laneId)).stream != null);
        return Stream.concat(stored.laneIds().tailSet(afterLaneId, false).stream().limit(PAGE), subscribed.limit(PAGE))
                .sorted()
                .distinct()
                .limit(PAGE)
                .map(laneId -> rowOf(laneId, stored.progress(laneId), roster == null ? null : roster.seats().get(laneId)))
                .toList();
    }

    private static LaneRow rowOf(long laneId, @Nullable Progress progress, @Nullable Seat seat) {
        long memberId = seat == null || seat.holder == null || seat.holder.row.shared() ? 0 : seat.holder.row.memberId();
        if (progress != null) {
            return new LaneRow(progress.stream(), laneId, progress.offset(), progress.finishedAhead(), memberId);
        }
        String stream = requireNonNull(requireNonNull(seat).stream).name;
        return new LaneRow(stream, laneId, MemberHeartbeat.Grant.NO_OFFSET, 0, memberId);
    }
}
