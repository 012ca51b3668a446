package io.braid.internal.client.admin;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ConsumerGroupInfo;
import io.braid.client.Position;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Retry;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.DeleteConsumerGroup;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListConsumerGroups;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The admin's calls about consumer groups, in the form that does not wait. */
public final class ConsumerGroupAdmin {
    private final Cluster cluster;
    private final Duration timeout;

    ConsumerGroupAdmin(Cluster cluster, Duration timeout) {
        this.cluster = cluster;
        this.timeout = timeout;
    }

    public CompletableFuture<List<String>> list() {
        Set<String> names = new TreeSet<>();
        return cluster.io()
                .submit(() -> cluster.groupHome()
                        .countLogs(timeout)
                        .thenCompose(logs -> Futures.all(IntStream.range(0, logs)
                                .mapToObj(log -> listAfter(log, "", names))
                                .toList()))
                        .thenApply(done -> List.copyOf(names)));
    }

    public CompletableFuture<ConsumerGroupInfo> describe(String name) {
        StoredOffsets offsets = new StoredOffsets(cluster, name, timeout);
        return cluster.io()
                .submit(() -> offsets.read()
                        .thenCompose(stored -> routesOf(existing(name, stored).lanes())
                                .thenCompose(routes -> UsageSurvey.run(cluster, routes, timeout)
                                        .thenApply(usage -> KnownConsumerGroup.of(name, stored, routes, usage)))));
    }

    public CompletableFuture<Done> delete(String name) {
        StoredOffsets offsets = new StoredOffsets(cluster, name, timeout);
        return cluster.io()
                .submit(() -> offsets.firstPage()
                        .thenApply(stored -> existing(name, stored))
                        .thenCompose(stored ->
                                cluster.groupHome().ask(name, logId -> new DeleteConsumerGroup(logId, name), timeout)));
    }

    public CompletableFuture<List<Position>> committed(String name) {
        StoredOffsets offsets = new StoredOffsets(cluster, name, timeout);
        return cluster.io()
                .submit(() -> offsets.readSettled(laneId -> true)
                        .thenCompose(rows -> routesOf(rows)
                                .thenApply(routes -> rows.stream()
                                        .flatMap(row ->
                                                KnownConsumerGroup.laneOf(row, routes)
                                                        .map(lane -> lane.at(row.offset()))
                                                        .stream())
                                        .toList())));
    }

    public CompletableFuture<Done> commit(String name, Collection<Position> positions) {
        StoredOffsets offsets = new StoredOffsets(cluster, name, timeout);
        List<Position> checked = Arguments.positions(positions);
        return cluster.io().submit(() -> offsets.set(checked, CommitOffsets.NO_TRANSACTION));
    }

    private CompletableFuture<Done> listAfter(int log, String after, Set<String> names) {
        return Retry.within(
                        cluster.io().loop(),
                        timeout,
                        () -> cluster.groupHome().askLog(log, logId -> new ListConsumerGroups(logId, after)))
                .thenCompose(page -> {
                    names.addAll(page.names());
                    return page.more()
                            ? listAfter(log, page.names().get(page.names().size() - 1), names)
                            : CompletableFuture.completedFuture(Done.DONE);
                });
    }

    private CompletableFuture<Map<String, Route>> routesOf(List<LaneRow> rows) {
        return cluster.existingRoutes(
                rows.stream().map(LaneRow::stream).distinct().toList(), timeout);
    }

    private static DescribeConsumerGroup.Result existing(String name, DescribeConsumerGroup.Result stored) {
        if (!stored.exists()) {
            throw new BraidException(
                    Reason.UNKNOWN_CONSUMER_GROUP, "There is no consumer group named '" + name + "'. Check the name.");
        }
        return stored;
    }
}
