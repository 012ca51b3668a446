package io.braid.internal.client.member;

import io.braid.client.LaneRange;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.consumer.Addition;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up what a member is given, and tells its polling thread, in the broker's order. Owned by the loop. */
final class Arrivals {
    private final MemberSettings settings;
    private final Membership membership;
    private final Pacing pacing;
    private final ArrayDeque<Step> steps = new ArrayDeque<>();

    private record Step(List<String> streams, Consumer<Map<String, Route>> action) {}

    Arrivals(MemberSettings settings, Membership membership) {
        this.settings = settings;
        this.membership = membership;
        this.pacing = new Pacing(settings.loop(), 1000);
    }

    void grant(List<Holding> granted) {
        add(granted, granted.stream().map(lane -> lane.grant.stream()), routes -> {
            Map<StreamLane, Holding> lanes = new LinkedHashMap<>();
            Map<StreamLane, Long> offsets = new HashMap<>();
            List<Holding> gone = new ArrayList<>();
            for (Holding holding : granted) {
                StreamLane lane = laneOf(holding.grant.stream(), holding.laneId(), routes);
                if (lane == null) {
                    gone.add(holding);
                    continue;
                }
                lanes.put(lane, holding);
                if (holding.grant.offset() != MemberHeartbeat.Grant.NO_OFFSET) {
                    offsets.put(lane, holding.grant.offset());
                }
            }
            membership.release(gone);
            List<LaneRange> whole = lanes.keySet().stream()
                    .map(lane -> new LaneRange(lane, 0, Long.MAX_VALUE))
                    .toList();
            membership.tell(new News.Granted(lanes, new Addition(whole, routes).resumeAt(offsets)));
        });
    }

    void revoke(List<Holding> revoked) {
        add(revoked, Stream.empty(), routes -> membership.tell(new News.Revoked(revoked)));
    }

    void deal(List<OffsetRange> dealt) {
        add(dealt, dealt.stream().map(OffsetRange::stream), routes -> {
            Map<StreamLane, OffsetRange> byLane = new LinkedHashMap<>();
            List<LaneRange> ranges = new ArrayList<>();
            for (OffsetRange range : dealt) {
                StreamLane lane = laneOf(range.stream(), range.laneId(), routes);
                if (lane == null) {
                    membership.abandon(range);
                } else {
                    byLane.put(lane, range);
                    ranges.add(new LaneRange(lane, range.firstOffset(), range.endOffset()));
                }
            }
            membership.tell(new News.Dealt(byLane, new Addition(ranges, routes)));
        });
    }

    /** Lanes are never taken from a stream, so one that a fresh route lacks is of a deleted stream. */
    private @Nullable StreamLane laneOf(String stream, long laneId, Map<String, Route> routes) {
        Route route = routes.get(stream);
        StreamLane lane = route == null ? null : route.laneOf(laneId);
        if (lane == null) {
            membership.onDeleted(stream, LaneId.streamId(laneId));
        }
        return lane;
    }

    private void add(List<?> items, Stream<String> streams, Consumer<Map<String, Route>> action) {
        if (!items.isEmpty()) {
            steps.add(new Step(streams.distinct().toList(), action));
            if (steps.size() == 1) {
                takeStep();
            }
        }
    }

    private void takeStep() {
        if (steps.isEmpty() || membership.end() != null) {
            return;
        }
        Futures.then(
                settings.loop(),
                settings.cluster().existingRoutes(steps.element().streams, settings.timeout()),
                routes -> {
                    steps.remove().action.accept(routes);
                    takeStep();
                },
                failure -> {
                    membership.onOutage(failure);
                    pacing.retry(this::takeStep);
                });
    }
}
