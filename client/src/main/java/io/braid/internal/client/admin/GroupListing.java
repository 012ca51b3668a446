package io.braid.internal.client.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.GroupInfo;
import io.braid.client.LaneRange;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Retry;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.ListGroups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lists one lane's groups, page after page and span after span. Owned by the loop. */
public final class GroupListing {
    private final Cluster cluster;
    private final StreamLane lane;
    private final Duration timeout;
    private final List<GroupInfo> groups = new ArrayList<>();

    private Route route;
    private boolean doubtsRoute;
    private long nextOffset;

    public GroupListing(Cluster cluster, Route route, StreamLane lane, long fromOffset, Duration timeout) {
        this.nextOffset = fromOffset;
        this.cluster = cluster;
        this.route = route;
        this.lane = lane;
        this.timeout = timeout;
    }

    public CompletableFuture<List<GroupInfo>> run() {
        long laneId = route.laneId(lane);
        return Retry.within(cluster.io().loop(), timeout, () -> attempt(laneId))
                .thenCompose(more -> more ? run() : CompletableFuture.completedFuture(List.copyOf(groups)));
    }

    private CompletableFuture<Boolean> attempt(long laneId) {
        if (!doubtsRoute) {
            return listPage(laneId);
        }
        return cluster.routes(List.of(lane.stream()), timeout).thenCompose(routes -> {
            Route fresh = requireNonNull(routes.get(lane.stream()));
            if (!route.isSameStream(fresh)) {
                throw Errors.deletedStream(lane.stream());
            }
            route = fresh;
            return listPage(laneId);
        });
    }

    /** Yields whether there may be more. */
    private CompletableFuture<Boolean> listPage(long laneId) {
        doubtsRoute = true;
        Route.Span span = route.span(lane, route.spanAt(lane, nextOffset));
        ListGroups request = new ListGroups(span.log().logId(), laneId, nextOffset, ListGroups.MAX_GROUPS);
        return cluster.ask(span.log(), lane.stream(), request).thenApply(page -> {
            if ((span.isOpen() && page.moved())
                    || page.groups().stream().anyMatch(group -> group.endOffset() > span.endOffset())) {
                throw new BraidException(Reason.UNAVAILABLE, "The lane has moved to another virtual log.");
            }
            doubtsRoute = false;
            for (ListGroups.Group group : page.groups()) {
                LaneRange range = new LaneRange(lane, group.firstOffset(), group.endOffset());
                groups.add(new Group(group.number(), range, group.closed() || !span.isOpen()));
                nextOffset = group.endOffset();
            }
            if (!page.more()) {
                nextOffset = span.endOffset();
            }
            return page.more() || !span.isOpen();
        });
    }

    private record Group(int number, LaneRange range, boolean isClosed) implements GroupInfo {}
}
