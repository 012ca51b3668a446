package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Position;
import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongPredicate;

/** Reads and writes one consumer group's offsets, a page at a time. Each page has the time-out. Owned by the loop. */
public record StoredOffsets(Cluster cluster, String consumerGroup, Duration timeout) {
    private static final DescribeConsumerGroup.Result NOTHING =
            new DescribeConsumerGroup.Result(false, List.of(), List.of(), false);

    /** Checks the name, on any thread. */
    public StoredOffsets {
        Arguments.faultless(ConsumerGroupRequest.nameFault(requireNonNull(consumerGroup, "consumerGroup")));
    }

    /** Writes one page after the other. */
    public static CompletableFuture<Done> inPages(
            List<OffsetRange> ranges, Function<List<OffsetRange>, CompletableFuture<Done>> write) {
        CompletableFuture<Done> written = CompletableFuture.completedFuture(Done.DONE);
        for (int from = 0; from < ranges.size(); from += ConsumerGroupRequest.MAX_ROWS) {
            List<OffsetRange> page =
                    ranges.subList(from, Math.min(ranges.size(), from + ConsumerGroupRequest.MAX_ROWS));
            written = written.thenCompose(done -> write.apply(page));
        }
        return written;
    }

    /** Sets positions without a member. Their streams must exist. */
    public CompletableFuture<Done> set(List<Position> positions, TransactionId transaction) {
        return cluster.routes(
                        positions.stream().map(Position::stream).distinct().toList(), timeout)
                .thenCompose(routes -> write(CommitOffsets.Kind.SET, transaction, positions, routes));
    }

    /** Sets those of the positions whose lanes have neither an offset nor a reader. */
    public CompletableFuture<Done> setFirst(List<Position> positions, Map<String, Route> routes) {
        return write(CommitOffsets.Kind.SET_FIRST, CommitOffsets.NO_TRANSACTION, positions, routes);
    }

    public CompletableFuture<DescribeConsumerGroup.Result> firstPage() {
        return cluster.groupHome()
                .countLogs(timeout)
                .thenCompose(logs -> logs == 0 ? CompletableFuture.completedFuture(NOTHING) : pageAfter(-1));
    }

    /** All pages as one. */
    public CompletableFuture<DescribeConsumerGroup.Result> read() {
        return firstPage().thenCompose(page -> readOn(page, new ArrayList<>()));
    }

    /** The wanted lanes that have an offset, each as it was at a moment when no transaction could change it. */
    public CompletableFuture<List<LaneRow>> readSettled(LongPredicate wanted) {
        Map<Long, LaneRow> settled = new TreeMap<>();
        return Retry.within(
                cluster.io().loop(),
                timeout,
                () -> read().thenApply(all -> {
                    List<LaneRow> rows = all.lanes().stream()
                            .filter(row -> wanted.test(row.laneId()))
                            .toList();
                    rows.stream().filter(row -> !row.pending()).forEach(row -> settled.put(row.laneId(), row));
                    if (!rows.stream().allMatch(row -> settled.containsKey(row.laneId()))) {
                        throw new BraidException(
                                Reason.UNAVAILABLE,
                                "An undecided transaction has positions of the consumer group '" + consumerGroup
                                        + "'. `braid transaction list` shows it.");
                    }
                    return settled.values().stream()
                            .filter(row -> row.offset() != MemberHeartbeat.Grant.NO_OFFSET)
                            .toList();
                }));
    }

    private CompletableFuture<DescribeConsumerGroup.Result> readOn(
            DescribeConsumerGroup.Result page, List<LaneRow> rows) {
        rows.addAll(page.lanes());
        return page.more()
                ? pageAfter(rows.get(rows.size() - 1).laneId()).thenCompose(next -> readOn(next, rows))
                : CompletableFuture.completedFuture(
                        new DescribeConsumerGroup.Result(page.exists(), page.members(), rows, false));
    }

    private CompletableFuture<DescribeConsumerGroup.Result> pageAfter(long laneId) {
        return cluster.groupHome()
                .ask(consumerGroup, logId -> new DescribeConsumerGroup(logId, consumerGroup, laneId), timeout);
    }

    private CompletableFuture<Done> write(
            CommitOffsets.Kind kind, TransactionId transaction, List<Position> positions, Map<String, Route> routes) {
        List<OffsetRange> ranges = positions.stream()
                .map(position -> new OffsetRange(
                        position.stream(),
                        requireNonNull(routes.get(position.stream())).laneId(position.streamLane()),
                        0,
                        position.offset()))
                .toList();
        return inPages(
                ranges,
                page -> cluster.groupHome()
                        .ask(
                                consumerGroup,
                                logId -> new CommitOffsets(
                                        logId, consumerGroup, kind, CommitOffsets.Committer.NOBODY, transaction, page),
                                timeout));
    }
}
