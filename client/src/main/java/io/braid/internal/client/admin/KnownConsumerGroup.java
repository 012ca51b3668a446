package io.braid.internal.client.admin;

import io.braid.client.ConsumerGroupInfo;
import io.braid.client.StreamLane;
import io.braid.client.StreamUsage;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A consumer group's stored rows, held against the streams as they are now. */
record KnownConsumerGroup(String name, boolean isShared, List<Member> members, List<Lane> lanes)
        implements ConsumerGroupInfo {
    private static final Comparator<StreamLane> LANE_ORDER = Comparator.comparing(StreamLane::stream)
            .thenComparingInt(StreamLane::streamlet)
            .thenComparingInt(StreamLane::lane);

    private record KnownMember(String id, String name) implements Member {}

    private record KnownLane(
            StreamLane lane, OptionalLong committedOffset, long endOffset, long lag, Optional<Member> owner)
            implements Lane {}

    static ConsumerGroupInfo of(
            String name,
            DescribeConsumerGroup.Result stored,
            Map<String, Route> routes,
            Map<String, StreamUsage> usage) {
        Map<Long, Member> members = new HashMap<>();
        stored.members()
                .forEach(row -> members.put(
                        row.memberId(), new KnownMember(HexFormat.of().toHexDigits(row.memberId()), row.name())));
        Map<Long, LaneRow> rows = stored.lanes().stream().collect(Collectors.toMap(LaneRow::laneId, row -> row));
        Set<Long> streamIds = rows.keySet().stream().map(LaneId::streamId).collect(Collectors.toSet());
        List<Lane> lanes = new ArrayList<>();
        routes.forEach((stream, route) -> {
            StreamUsage kept = usage.get(stream);
            if (kept == null || !streamIds.contains(route.stream().streamId())) {
                return;
            }
            // Members read whole streams, so a lane that none has got to yet lags too.
            for (StreamLane lane : Route.lanesOf(route.stream())) {
                LaneRow row = rows.computeIfAbsent(
                        route.laneId(lane),
                        id -> new LaneRow(stream, id, MemberHeartbeat.Grant.NO_OFFSET, 0, 0, false));
                lanes.add(describe(lane, row, kept, members.get(row.memberId())));
            }
        });
        lanes.sort(Comparator.comparing(Lane::lane, LANE_ORDER));
        return new KnownConsumerGroup(
                name,
                stored.members().stream().anyMatch(MemberRow::shared),
                members.values().stream()
                        .sorted(Comparator.comparing(Member::name).thenComparing(Member::id))
                        .toList(),
                List.copyOf(lanes));
    }

    /** Empty when the row's stream has been deleted, even if another has its name. */
    static Optional<StreamLane> laneOf(LaneRow row, Map<String, Route> routes) {
        return Optional.ofNullable(routes.get(row.stream())).map(route -> route.laneOf(row.laneId()));
    }

    /** Offsets jump far at a loss, so the sum stops at the largest number. */
    @Override
    public long lag() {
        return lanes.stream().mapToLong(Lane::lag).reduce(0, (sum, lag) -> sum + lag < 0 ? Long.MAX_VALUE : sum + lag);
    }

    private static Lane describe(StreamLane lane, LaneRow row, StreamUsage kept, @Nullable Member owner) {
        long start = kept.startPositions().get(LaneId.index(row.laneId())).offset();
        long end = kept.endPositions().get(LaneId.index(row.laneId())).offset();
        return new KnownLane(
                lane,
                row.offset() == MemberHeartbeat.Grant.NO_OFFSET ? OptionalLong.empty() : OptionalLong.of(row.offset()),
                end,
                Math.max(0, end - Math.max(start, row.offset()) - row.finishedAhead()),
                Optional.ofNullable(owner));
    }
}
