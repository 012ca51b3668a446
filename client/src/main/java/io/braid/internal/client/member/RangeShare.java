package io.braid.internal.client.member;

import static java.util.Objects.requireNonNull;

import io.braid.client.BehindStartException;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The units of work that a member in shared mode has been dealt. It reads one of a lane at a time. */
final class RangeShare implements Share {
    private final MemberSettings settings;
    private final Membership membership;
    private final BraidConsumer consumer;
    private final Map<StreamLane, OffsetRange> reading = new LinkedHashMap<>();

    /** Those that have been read, each with the last commit that had it. */
    private final Map<OffsetRange, CompletableFuture<?>> read = new LinkedHashMap<>();

    /** How many of those no commit has had. */
    private int unsent;

    RangeShare(MemberSettings settings, Membership membership, BraidConsumer consumer) {
        this.settings = settings;
        this.membership = membership;
        this.consumer = consumer;
    }

    @Override
    public void take(News news) {
        if (news instanceof News.Dealt dealt) {
            // A lane that is here already is of a deleted stream with the same name.
            abandon(dealt.ranges().keySet().stream()
                    .filter(reading::containsKey)
                    .toList());
            consumer.add(dealt.addition());
            reading.putAll(dealt.ranges());
        }
    }

    @Override
    public boolean takeEnds() {
        List<StreamLane> ended = consumer.endedLanes();
        for (OffsetRange range : remove(ended)) {
            read.put(range, new CompletableFuture<>());
            settings.loop().execute(() -> membership.finish(range.laneId()));
        }
        unsent += ended.size();
        return !ended.isEmpty();
    }

    @Override
    public boolean hasUncommitted() {
        return !uncommitted().isEmpty();
    }

    @Override
    public boolean needsCommit() {
        return unsent >= ConsumerGroupRequest.MAX_ROWS / 2;
    }

    @Override
    public CompletableFuture<?> commit() {
        List<OffsetRange> processed = uncommitted();
        CompletableFuture<?> commit =
                settings.cluster().io().submit(() -> membership.commit(processed, CommitOffsets.NO_TRANSACTION));
        read.replaceAll((range, earlier) -> commit);
        unsent = 0;
        return commit;
    }

    /** Goes on after the records that are gone, since the user cannot seek. */
    void pass(BehindStartException behind) {
        OffsetRange range = requireNonNull(reading.get(behind.lane()));
        consumer.seek(behind.lane().at(Math.min(behind.startOffset(), range.endOffset())));
    }

    @Override
    public void drop(long streamId) {
        abandon(reading.entrySet().stream()
                .filter(lane -> LaneId.streamId(lane.getValue().laneId()) == streamId)
                .map(Map.Entry::getKey)
                .toList());
    }

    @Override
    public void lose() {
        abandon(List.copyOf(reading.keySet()));
    }

    private List<OffsetRange> uncommitted() {
        read.values().removeIf(commit -> commit.isDone() && !commit.isCompletedExceptionally());
        List<OffsetRange> processed = new ArrayList<>(read.keySet());
        reading.forEach((lane, range) -> {
            if (consumer.position(lane) > range.firstOffset()) {
                processed.add(
                        new OffsetRange(range.stream(), range.laneId(), range.firstOffset(), consumer.position(lane)));
            }
        });
        return processed;
    }

    private void abandon(List<StreamLane> lanes) {
        remove(lanes).forEach(range -> settings.loop().execute(() -> membership.abandon(range)));
    }

    private List<OffsetRange> remove(List<StreamLane> lanes) {
        if (!lanes.isEmpty()) {
            consumer.remove(lanes);
        }
        return lanes.stream().map(lane -> requireNonNull(reading.remove(lane))).toList();
    }
}
