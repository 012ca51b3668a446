package io.braid.internal.client.member;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.StreamDeletedException;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Retry;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.LeaveConsumerGroup;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One stay in a consumer group, under one member id: what it holds, and its commits. Owned by the loop, but for the
 * methods that say otherwise.
 */
final class Membership implements Heartbeats.Holder {
    /** The session time-out does the rest. */
    private static final Duration LONGEST_LEAVING = Duration.ofSeconds(3);

    private final MemberSettings settings;
    private final Loop loop;
    private final Bell bell;
    private final Heartbeats heartbeats;
    private final Outbox outbox;
    private final Arrivals arrivals;
    private final Scout scout;
    private final Queue<News> news = new ConcurrentLinkedQueue<>();
    private final Map<Long, Holding> held = new LinkedHashMap<>();
    private final Set<OffsetRange> ranges = new LinkedHashSet<>();
    private final Set<Long> readingLaneIds = new LinkedHashSet<>();
    private final Set<Long> namedDeletions = new HashSet<>();
    private CompletableFuture<Long> joined = new CompletableFuture<>();
    private CompletableFuture<?> lastCommit = CompletableFuture.completedFuture(null);
    private Offering offering;
    private boolean offeringDue;
    private Loop.@Nullable Timer tick;
    private volatile @Nullable BraidException end;

    /** For any thread. */
    Membership(MemberSettings settings, Bell bell) {
        this.settings = settings;
        this.loop = settings.loop();
        this.bell = bell;
        this.heartbeats = new Heartbeats(settings, this, bell);
        this.outbox = heartbeats.outbox();
        this.arrivals = new Arrivals(settings, this);
        this.scout = new Scout(settings, this, outbox);
        this.offering = new Offering(settings, outbox);
    }

    /** Why it is over, or null. For any thread. */
    @Nullable
    BraidException end() {
        return end;
    }

    /** For any thread. */
    boolean mayRead() {
        return end == null && heartbeats.hasLease();
    }

    /** For the polling thread. */
    @Nullable
    News nextNews() {
        return news.poll();
    }

    CompletableFuture<?> join() {
        String name = settings.consumerGroup();
        int sessionMillis = (int) settings.session().toMillis();
        joined = settings.cluster()
                .groupHome()
                .ask(
                        name,
                        logId -> new JoinConsumerGroup(
                                logId, name, settings.memberName(), settings.shared(), sessionMillis),
                        settings.timeout())
                .thenApply(result -> {
                    bell.answer();
                    heartbeats.start(result);
                    tick();
                    return result.memberId();
                });
        Futures.then(loop, joined, memberId -> {}, this::stop);
        return joined;
    }

    /** Call it once nothing is read any more. It never fails. */
    CompletableFuture<Void> leave() {
        stop(Errors.closed("member"));
        String name = settings.consumerGroup();
        return Retry.within(
                        loop,
                        LONGEST_LEAVING,
                        () -> joined.thenCompose(memberId -> settings.cluster()
                                .groupHome()
                                .ask(name, logId -> new LeaveConsumerGroup(logId, name, memberId))))
                .handle((done, thrown) -> null);
    }

    void stop(BraidException cause) {
        if (end == null) {
            end = cause;
            heartbeats.stop();
            offering.stop();
            if (tick != null) {
                tick.cancel();
            }
            bell.ringLoudly();
        }
    }

    /** Completes when the commits so far have ended, however that was. */
    CompletableFuture<?> afterCommits() {
        return lastCommit.handle((done, thrown) -> null);
    }

    /** Commits go one at a time, so they take effect in the order made. */
    CompletableFuture<Done> commit(List<OffsetRange> processed, TransactionId transaction) {
        CompletableFuture<Done> commit = afterCommits().thenCompose(turn -> {
            checkAlive();
            return StoredOffsets.inPages(processed, page -> commitPage(page, transaction));
        });
        lastCommit = commit;
        return commit;
    }

    /** Gives lanes up after the commits so far, so that their next owners find those. */
    void release(List<Holding> lanes) {
        lastCommit = lastCommit.handle((done, thrown) -> {
            for (Holding lane : lanes) {
                if (held.remove(lane.laneId(), lane)) {
                    outbox.released(lane.laneId());
                }
            }
            return null;
        });
    }

    /** The range of the lane has been read, so another may follow. */
    void finish(long laneId) {
        if (readingLaneIds.remove(laneId)) {
            outbox.finished(laneId);
        }
    }

    /** The range cannot be read, as its stream is deleted. */
    void abandon(OffsetRange range) {
        ranges.remove(range);
        finish(range.laneId());
    }

    void onDeleted(String stream, long streamId) {
        outbox.deleted(streamId);
        if (settings.interest().names().contains(stream) && namedDeletions.add(streamId)) {
            tell(new News.Failed(new StreamDeletedException(stream, streamId)));
        }
    }

    void tell(News item) {
        news.add(item);
        bell.ringLoudly();
    }

    @Override
    public MemberHeartbeat.Claims claim() {
        offering.stop();
        offeringDue = true;
        scout.forgetReports();
        return new MemberHeartbeat.Claims(idsOf(held.keySet()), List.copyOf(ranges), idsOf(readingLaneIds));
    }

    @Override
    public void onNews(MemberHeartbeat.Result result) {
        if (offeringDue) {
            offeringDue = false;
            offering = new Offering(settings, outbox);
            offering.start();
        }
        List<Holding> revoked = LongStream.of(result.revoked())
                .mapToObj(held::get)
                .filter(Objects::nonNull)
                .toList();
        List<Holding> granted = result.granted().stream().map(Holding::new).toList();
        granted.forEach(lane -> held.put(lane.laneId(), lane));
        if (settings.shared()) {
            scout.remove(revoked);
            release(revoked);
            scout.add(granted);
            ranges.addAll(result.ranges());
            result.ranges().forEach(range -> readingLaneIds.add(range.laneId()));
            arrivals.deal(result.ranges());
        } else {
            arrivals.revoke(revoked);
            arrivals.grant(granted);
        }
    }

    /** One is enough for a poll that comes late. */
    @Override
    public void onOutage(BraidException failure) {
        if (news.isEmpty()) {
            tell(new News.Failed(failure));
        }
    }

    @Override
    public void onRefused(BraidException failure) {
        stop(failure);
    }

    private CompletableFuture<Done> commitPage(List<OffsetRange> page, TransactionId transaction) {
        String name = settings.consumerGroup();
        CommitOffsets.Kind kind = settings.shared() ? CommitOffsets.Kind.FINISH : CommitOffsets.Kind.SET;
        return settings.cluster()
                .groupHome()
                .ask(
                        name,
                        logId -> new CommitOffsets(logId, name, kind, heartbeats.committer(), transaction, page),
                        settings.timeout())
                .whenComplete((done, thrown) -> {
                    heartbeats.endCommit();
                    if (thrown == null) {
                        page.forEach(ranges::remove);
                    }
                });
    }

    private void checkAlive() {
        BraidException cause = end;
        if (cause != null) {
            throw cause;
        }
    }

    /** A member that is stuck falls silent, so its lanes move only after its session. */
    private void tick() {
        if (bell.nanosSincePoll() > settings.maxPollInterval().toNanos()) {
            stop(new BraidException(
                    Reason.FENCED,
                    "This member has lost its place in the consumer group, since it did not poll for "
                            + Arguments.format(settings.maxPollInterval())
                            + ". Handle fewer records per poll, or raise maxPollInterval."));
        } else if (end == null) {
            bell.ringLoudly();
            tick = loop.schedule(settings.tickNanos(), this::tick);
        }
    }

    private static long[] idsOf(Set<Long> ids) {
        return ids.stream().mapToLong(Long::longValue).toArray();
    }
}
