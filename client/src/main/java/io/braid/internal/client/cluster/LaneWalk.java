package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.StreamLane;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.message.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a question to the brokers about many lanes, with one request per log, and follows each lane through its spans
 * until it has an answer. A retry concerns only the lanes that have none yet. Owned by the loop.
 *
 * @param <R> a broker's response
 */
public final class LaneWalk<R> {
    private static final long LOOKUP_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** What follows from a span's answer about a lane. */
    public enum Step {
        DONE,
        NEXT_SPAN,
        /** Look the stream up, and begin again with this lane. */
        AGAIN
    }

    /**
     * What is asked. A lane is known by its index in the walk's list.
     *
     * @param <R> a broker's response
     */
    public interface Question<R> {
        /** Begins with a lane, or begins again, and returns an offset in the span to ask first. */
        long begin(int index);

        Request<R> request(int logId, long[] laneIds, int[] indexes);

        List<Refusal> refusals(R response);

        /** Takes the response's item number {@code item}, which no refusal covers. */
        Step take(R response, int item, int index, Route.Span span);

        /** The lane's stream has been deleted. Returns whether the walk can do without it. */
        default boolean skip(int index) {
            return false;
        }
    }

    private final Cluster cluster;
    private final List<StreamLane> lanes;
    private final Question<R> question;
    private final Route[] routes;
    private final long[] laneIds;
    private final BitSet open = new BitSet();

    private boolean doubtsRoutes;
    private boolean lookingUp;
    /** The lookup's answer, which is applied between attempts so that no span changes under a request. */
    private @Nullable Runnable found;

    private @Nullable BraidException refusal;
    private String trouble = "";

    private LaneWalk(Cluster cluster, Function<String, Route> routeOf, List<StreamLane> lanes, Question<R> question) {
        this.cluster = cluster;
        this.lanes = lanes;
        this.question = question;
        this.routes = new Route[lanes.size()];
        Arrays.setAll(routes, i -> requireNonNull(routeOf.apply(lanes.get(i).stream())));
        this.laneIds = new long[routes.length];
        Arrays.setAll(laneIds, i -> routes[i].laneId(lanes.get(i)));
        open.set(0, routes.length);
    }

    /** @param doubtsRoutes whether the routes are old enough to be looked up first */
    public static <R> CompletableFuture<Void> run(
            Cluster cluster,
            Function<String, Route> routeOf,
            boolean doubtsRoutes,
            List<StreamLane> lanes,
            Question<R> question,
            Duration timeout) {
        LaneWalk<R> walk = new LaneWalk<>(cluster, routeOf, lanes, question);
        walk.doubtsRoutes = doubtsRoutes;
        return Retry.within(cluster.io().loop(), timeout, walk::attempt);
    }

    private CompletableFuture<Void> attempt() {
        CompletableFuture<?> routed = doubtsRoutes ? refreshRoutes() : CompletableFuture.completedFuture(null);
        doubtsRoutes = true;
        return routed.thenCompose(none -> {
                    if (found != null) {
                        found.run();
                        found = null;
                    }
                    int[] spans = new int[routes.length];
                    open.stream().forEach(i -> spans[i] = routes[i].spanAt(lanes.get(i), question.begin(i)));
                    return askAll(open.stream().toArray(), spans);
                })
                .thenRun(() -> {
                    if (!open.isEmpty()) {
                        throw refusal != null ? refusal : new BraidException(Reason.UNAVAILABLE, trouble);
                    }
                });
    }

    /** Brokers serve without a coordinator, so a lookup that fails or is slow leaves the known routes in use. */
    private CompletableFuture<?> refreshRoutes() {
        CompletableFuture<?> done = new CompletableFuture<>();
        cluster.io().loop().schedule(LOOKUP_WAIT_NANOS, () -> done.complete(null));
        if (!lookingUp) {
            lookingUp = true;
            cluster.lookUp(open.stream()
                            .mapToObj(i -> lanes.get(i).stream())
                            .distinct()
                            .toList())
                    .whenComplete((fresh, thrown) -> {
                        lookingUp = false;
                        if (thrown == null) {
                            found = () -> follow(fresh);
                        }
                        done.complete(null);
                    });
        }
        return done;
    }

    private void follow(Map<String, Route> fresh) {
        for (int i : open.stream().toArray()) {
            Route route = fresh.get(lanes.get(i).stream());
            if (route != null && routes[i].isSameStream(route)) {
                routes[i] = route;
            } else if (question.skip(i)) {
                open.clear(i);
            } else {
                throw Errors.deletedStream(lanes.get(i).stream());
            }
        }
    }

    /** {@code spans} has the number of the span to ask for each lane of the walk. */
    private CompletableFuture<Void> askAll(int[] indexes, int[] spans) {
        Map<Route.Log, IntStream.Builder> byLog = new LinkedHashMap<>();
        for (int i : indexes) {
            byLog.computeIfAbsent(routes[i].span(lanes.get(i), spans[i]).log(), log -> IntStream.builder())
                    .add(i);
        }
        List<CompletableFuture<?>> answers = new ArrayList<>();
        IntStream.Builder onward = IntStream.builder();
        byLog.forEach((log, builder) -> {
            int[] all = builder.build().toArray();
            for (int from = 0; from < all.length; from += Limits.MAX_LANES_PER_REQUEST) {
                int to = Math.min(all.length, from + Limits.MAX_LANES_PER_REQUEST);
                answers.add(ask(log, Arrays.copyOfRange(all, from, to), spans, onward));
            }
        });
        return Futures.all(answers).thenCompose(done -> {
            int[] next = onward.build().toArray();
            return next.length == 0 ? CompletableFuture.completedFuture(null) : askAll(next, spans);
        });
    }

    private CompletableFuture<?> ask(Route.Log log, int[] indexes, int[] spans, IntConsumer onward) {
        long[] ids = Arrays.stream(indexes).mapToLong(i -> laneIds[i]).toArray();
        return cluster.ask(log, lanes.get(indexes[0]).stream(), question.request(log.logId(), ids, indexes))
                .thenAccept(response -> {
                    @Nullable Failure[] failures = new Failure[indexes.length];
                    question.refusals(response)
                            .forEach(each ->
                                    Arrays.fill(failures, each.index(), each.index() + each.count(), each.failure()));
                    for (int item = 0; item < indexes.length; item++) {
                        int i = indexes[item];
                        Route.Span span = routes[i].span(lanes.get(i), spans[i]);
                        Failure failure = failures[item];
                        Step step = failure == null ? question.take(response, item, i, span) : onRefused(i, failure);
                        if (step == Step.DONE) {
                            open.clear(i);
                        } else if (step == Step.NEXT_SPAN && !span.isOpen()) {
                            spans[i]++;
                            onward.accept(i);
                        } else {
                            trouble = failure != null ? failure.message() : "A broker has yet to hear of a change.";
                        }
                    }
                });
    }

    private Step onRefused(int index, Failure failure) {
        if (!Errors.isRetriable(failure) && refusal == null) {
            refusal = new BraidException(
                    Errors.reasonOf(failure),
                    "Refused for " + Errors.describe(lanes.get(index)) + ". " + failure.message());
        }
        return failure.is(ErrorCode.LANE_MOVED) ? Step.NEXT_SPAN : Step.AGAIN;
    }
}
