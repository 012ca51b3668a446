package io.braid.internal.client.cluster;

import io.braid.client.Isolation;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.LaneWalk.Step;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Refusal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Turns a {@link Start} into a position for each of some lanes. */
public final class PositionSearch {
    private static final long DELETED = -1;

    private final Cluster cluster;
    private final Function<String, Route> routeOf;
    private final long latest;
    private final Duration timeout;
    private final Predicate<String> mayVanish;

    /** {@code mayVanish} names the streams that are left out when they turn out to be deleted. Others fail it. */
    public PositionSearch(
            Cluster cluster,
            Function<String, Route> routeOf,
            Predicate<String> mayVanish,
            Isolation isolation,
            Duration timeout) {
        this.latest = isolation == Isolation.READ_COMMITTED ? FindOffsets.STABLE : FindOffsets.LATEST;
        this.cluster = cluster;
        this.routeOf = routeOf;
        this.mayVanish = mayVanish;
        this.timeout = timeout;
    }

    /**
     * The positions come in the order of {@code lanes}.
     *
     * @param oldRoutes whether lanes may have left a log and come back to it since the lookup, which would hide spans
     */
    public CompletableFuture<List<Position>> find(List<StreamLane> lanes, Start start, boolean oldRoutes) {
        if (start.kind() == Start.Kind.OFFSET && lanes.size() > 1) {
            throw new IllegalArgumentException("An offset is a place in one lane, but there are " + lanes.size()
                    + " here. Choose a streamlet and a lane.");
        }
        return offsets(lanes, start, oldRoutes)
                .thenApply(offsets -> IntStream.range(0, offsets.length)
                        .filter(i -> offsets[i] != DELETED)
                        .mapToObj(i -> lanes.get(i).at(offsets[i]))
                        .toList());
    }

    private CompletableFuture<long[]> offsets(List<StreamLane> lanes, Start start, boolean oldRoutes) {
        return switch (start.kind()) {
            case EARLIEST -> offsetsAt(lanes, FindOffsets.EARLIEST, oldRoutes);
            case LATEST -> offsetsAt(lanes, latest, false);
            case TIME -> offsetsAt(lanes, start.value(), oldRoutes);
            case OFFSET ->
                CompletableFuture.completedFuture(
                        lanes.stream().mapToLong(lane -> start.value()).toArray());
            case LAST ->
                offsetsAt(lanes, FindOffsets.EARLIEST, oldRoutes)
                        .thenCombine(offsetsAt(lanes, latest, false), (first, end) -> {
                            Arrays.setAll(
                                    first,
                                    i -> first[i] == DELETED || end[i] == DELETED
                                            ? DELETED
                                            : before(end[i], start.value(), first[i]));
                            return first;
                        });
        };
    }

    /** Counting back into the gap of a loss would pass over the records before it, which a trim would then delete. */
    private static long before(long end, long records, long first) {
        long sinceLoss = end % AdvanceLog.Losses.OFFSETS_PER_LOSS;
        return records > sinceLoss ? first : Math.max(first, end - records);
    }

    private CompletableFuture<long[]> offsetsAt(List<StreamLane> lanes, long timestamp, boolean oldRoutes) {
        long[] offsets = new long[lanes.size()];
        LaneWalk.Question<FindOffsets.Result> question = new LaneWalk.Question<>() {
            @Override
            public long begin(int index) {
                return timestamp == latest ? Long.MAX_VALUE : 0;
            }

            @Override
            public FindOffsets request(int logId, long[] laneIds, int[] indexes) {
                return new FindOffsets(logId, laneIds, timestamp);
            }

            @Override
            public List<Refusal> refusals(FindOffsets.Result response) {
                return response.refusals();
            }

            /** A broker that has yet to hear of its span's end answers with that end. */
            @Override
            public Step take(FindOffsets.Result response, int item, int index, Route.Span span) {
                offsets[index] = response.offsets()[item];
                return offsets[index] < span.endOffset() ? Step.DONE : Step.NEXT_SPAN;
            }

            @Override
            public boolean skip(int index) {
                offsets[index] = DELETED;
                return mayVanish.test(lanes.get(index).stream());
            }
        };
        return LaneWalk.run(cluster, routeOf, oldRoutes, lanes, question, timeout)
                .thenApply(done -> offsets);
    }
}
