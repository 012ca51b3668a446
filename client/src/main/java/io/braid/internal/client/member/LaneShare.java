package io.braid.internal.client.member;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The whole lanes that a member owns. */
final class LaneShare implements Share {
    private final MemberSettings settings;
    private final BraidMember member;
    private final Membership membership;
    private final BraidConsumer consumer;
    private final Map<StreamLane, Holding> lanes = new LinkedHashMap<>();

    LaneShare(MemberSettings settings, BraidMember member, Membership membership, BraidConsumer consumer) {
        this.settings = settings;
        this.member = member;
        this.membership = membership;
        this.consumer = consumer;
    }

    @Override
    public void take(News news) {
        if (news instanceof News.Granted granted) {
            add(granted);
        } else if (news instanceof News.Revoked revoked) {
            revoke(lanesWhere(Set.copyOf(revoked.lanes())::contains));
        }
    }

    @Override
    public boolean hasUncommitted() {
        return !uncommitted(lanes.keySet()).isEmpty();
    }

    @Override
    public CompletableFuture<?> commit() {
        return commit(uncommitted(lanes.keySet()));
    }

    CompletableFuture<?> commit(List<Position> positions) {
        List<OffsetRange> ranges = rangesOf(positions);
        CompletableFuture<?> commit =
                settings.cluster().io().submit(() -> membership.commit(ranges, CommitOffsets.NO_TRANSACTION));
        noteSent(positions, commit);
        return commit;
    }

    /** What writes the uncommitted positions into a transaction. They count as committed until a rewind. */
    Function<TransactionId, CompletableFuture<?>> takePositions() {
        List<Position> positions = uncommitted(lanes.keySet());
        List<OffsetRange> ranges = rangesOf(positions);
        noteSent(positions, CompletableFuture.completedFuture(null));
        return transaction -> membership.commit(ranges, transaction);
    }

    /** Yields what moves the lanes to their committed positions, which is to be run before the next poll. */
    CompletableFuture<Runnable> findCommitted() {
        Set<Long> laneIds = lanes.values().stream().map(Holding::laneId).collect(Collectors.toSet());
        return settings.cluster()
                .io()
                .submit(() -> membership
                        .afterCommits()
                        .thenCompose(done -> settings.offsets().readSettled(laneIds::contains))
                        .thenApply(rows -> () -> moveTo(rows)));
    }

    @Override
    public void drop(long streamId) {
        lose(lanesWhere(holding -> holding.streamId() == streamId));
    }

    @Override
    public void beforeLeaving() {
        if (!lanes.isEmpty()) {
            settings.listener().onRevoked(member, List.copyOf(lanes.keySet()));
        }
    }

    @Override
    public void lose() {
        lose(List.copyOf(lanes.keySet()));
    }

    private void add(News.Granted granted) {
        // A lane that is here already is of a deleted stream with the same name.
        List<StreamLane> replaced =
                granted.lanes().keySet().stream().filter(lanes::containsKey).toList();
        remove(replaced);
        consumer.add(granted.addition());
        lanes.putAll(granted.lanes());
        if (!replaced.isEmpty()) {
            settings.listener().onLost(member, replaced);
        }
        if (!granted.lanes().isEmpty()) {
            settings.listener().onAssigned(member, List.copyOf(granted.lanes().keySet()));
        }
    }

    private void revoke(List<StreamLane> revoked) {
        if (revoked.isEmpty()) {
            return;
        }
        try {
            settings.listener().onRevoked(member, revoked);
            if (settings.autoCommit() != null && !member.isClosed()) {
                member.watch(commit(uncommitted(revoked)));
            }
        } finally {
            remove(revoked);
        }
    }

    private void lose(List<StreamLane> lost) {
        if (!lost.isEmpty()) {
            remove(lost);
            settings.listener().onLost(member, lost);
        }
    }

    private void remove(List<StreamLane> removed) {
        if (member.isClosed()) {
            return;
        }
        if (!uncommitted(removed).isEmpty()) {
            member.onDroppedUncommitted();
        }
        consumer.remove(removed);
        List<Holding> holdings =
                removed.stream().map(lane -> requireNonNull(lanes.remove(lane))).toList();
        settings.loop().execute(() -> membership.release(holdings));
    }

    private void moveTo(List<DescribeConsumerGroup.LaneRow> rows) {
        Map<Long, Long> offsets = new HashMap<>();
        rows.forEach(row -> offsets.put(row.laneId(), row.offset()));
        List<StreamLane> fresh = new ArrayList<>();
        lanes.forEach((lane, holding) -> {
            holding.sentOffset = offsets.getOrDefault(holding.laneId(), 0L);
            if (!offsets.containsKey(holding.laneId())) {
                fresh.add(lane);
            } else if (consumer.position(lane) != holding.sentOffset) {
                consumer.seek(lane.at(holding.sentOffset));
            }
        });
        consumer.followStart(fresh);
    }

    private List<StreamLane> lanesWhere(Predicate<Holding> wanted) {
        return lanes.entrySet().stream()
                .filter(lane -> wanted.test(lane.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private List<Position> uncommitted(Collection<StreamLane> chosen) {
        return chosen.stream()
                .filter(lane -> !holdingOf(lane).isCommittedAt(consumer.position(lane)))
                .map(lane -> lane.at(consumer.position(lane)))
                .toList();
    }

    private List<OffsetRange> rangesOf(List<Position> positions) {
        return positions.stream()
                .map(position -> new OffsetRange(
                        position.stream(), holdingOf(position.streamLane()).laneId(), 0, position.offset()))
                .toList();
    }

    private void noteSent(List<Position> positions, CompletableFuture<?> commit) {
        for (Position position : positions) {
            Holding holding = holdingOf(position.streamLane());
            holding.sentOffset = position.offset();
            holding.commit = commit;
        }
    }

    private Holding holdingOf(StreamLane lane) {
        Holding holding = lanes.get(lane);
        if (holding == null) {
            throw new BraidException(
                    Reason.FENCED, "This member does not own " + Errors.describe(lane) + ", or no longer.");
        }
        return holding;
    }
}
