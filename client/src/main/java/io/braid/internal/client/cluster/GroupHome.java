package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException.Reason;
import io.braid.internal.protocol.batch.KeyHash;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Request;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The way to the brokers that keep consumer groups. Owned by the loop. */
public final class GroupHome {
    private static final String STREAM = ConsumerGroupRequest.HOME_STREAM;

    private final Cluster cluster;
    private @Nullable Route route;
    private CompletableFuture<?> lookup = CompletableFuture.completedFuture(null);

    GroupHome(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Yields how many logs keep consumer groups, which is 0 until the cluster has had one. */
    public CompletableFuture<Integer> countLogs(Duration timeout) {
        CompletableFuture<?> known = route != null
                ? CompletableFuture.completedFuture(null)
                : Retry.within(cluster.io().loop(), timeout, this::lookUp);
        return known.thenApply(done -> route == null ? 0 : route.logs().size());
    }

    /** One attempt, for which {@code request} is made from the log's id. */
    public <R> CompletableFuture<R> ask(String consumerGroup, IntFunction<Request<R>> request) {
        if (route != null) {
            ByteBuffer name = StandardCharsets.UTF_8.encode(consumerGroup);
            return askLog(KeyHash.streamlet(name, route.logs().size()), request);
        }
        return lookUp().thenCompose(done -> route != null
                        ? CompletableFuture.completedFuture(done)
                        : cluster.ask(new CreateConsumerGroupHome()).thenCompose(made -> lookUp()))
                .thenCompose(done -> ask(consumerGroup, request));
    }

    public <R> CompletableFuture<R> ask(String consumerGroup, IntFunction<Request<R>> request, Duration timeout) {
        return Retry.within(cluster.io().loop(), timeout, () -> ask(consumerGroup, request));
    }

    /**
     * One attempt at one of the {@link #countLogs logs}. The next does not wait for a coordinator, which may be away.
     */
    public <R> CompletableFuture<R> askLog(int index, IntFunction<Request<R>> request) {
        Route.Log log = requireNonNull(route).logs().get(index);
        return cluster.ask(log, STREAM, request.apply(log.logId())).whenComplete((response, thrown) -> {
            if (thrown != null && lookup.isDone() && Errors.copyOf(thrown).reason() == Reason.UNAVAILABLE) {
                lookup = lookUp();
            }
        });
    }

    private CompletableFuture<Done> lookUp() {
        return cluster.lookUp(List.of(STREAM)).thenApply(routes -> {
            route = routes.getOrDefault(STREAM, route);
            return Done.DONE;
        });
    }
}
