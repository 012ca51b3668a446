package io.braid.internal.client.member;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a heartbeat waiting at the consumer group's broker. Heartbeats carry changes only, so after any failure the
 * member disregards those that are under way and says all that it holds. Owned by the loop, but for {@link #hasLease}.
 */
final class Heartbeats {
    /** The part of the session that the member counts on, which leaves room for clocks that run apart. */
    private static final double LEASE_SHARE = 0.9;

    /** What hears the broker's answers. */
    interface Holder {
        /** All that is held. The outbox is empty, and is to be filled anew. */
        MemberHeartbeat.Claims claim();

        void onNews(MemberHeartbeat.Result news);

        void onOutage(BraidException failure);

        void onRefused(BraidException failure);
    }

    private final MemberSettings settings;
    private final Loop loop;
    private final Holder holder;
    private final Bell bell;
    private final OncePerTurn send;
    private final Outbox outbox;
    private final Pacing pacing;
    private volatile long leaseEndNanos;
    private Loop.@Nullable Timer leaseEnd;
    private long memberId;
    private int epoch;
    private long sent;

    /** Heartbeats up to this one have been answered, or no longer count. */
    private long settled;

    private long lastCommit;
    private long reachedNanos;
    private boolean claimed;
    private boolean stopped;

    Heartbeats(MemberSettings settings, Holder holder, Bell bell) {
        this.settings = settings;
        this.loop = settings.loop();
        this.holder = holder;
        this.bell = bell;
        this.send = new OncePerTurn(loop, this::sendChanges);
        this.outbox = new Outbox(send::request);
        this.pacing = new Pacing(loop, 500);
        this.leaseEndNanos = loop.nanoTime();
    }

    Outbox outbox() {
        return outbox;
    }

    /** Whether the broker cannot have given the member's lanes to another. For any thread. */
    boolean hasLease() {
        return leaseEndNanos - loop.nanoTime() > 0;
    }

    void start(JoinConsumerGroup.Result joined) {
        memberId = joined.memberId();
        epoch = joined.epoch();
        reachedNanos = loop.nanoTime();
        sendClaims();
    }

    void stop() {
        stopped = true;
        leaseUntil(loop.nanoTime());
    }

    /** Who makes the next commit, as far as is known now. */
    CommitOffsets.Committer committer() {
        return new CommitOffsets.Committer(memberId, epoch, lastCommit + 1);
    }

    /** That commit is no longer waited for. */
    void endCommit() {
        lastCommit++;
    }

    private void sendClaims() {
        if (!stopped) {
            outbox.clear();
            send(List.of(holder.claim()), MemberHeartbeat.Changes.NONE, 0);
        }
    }

    private void sendChanges() {
        if (!stopped && claimed && sent - settled < (outbox.isEmpty() ? 1 : 2)) {
            // One with changes does not wait: there may be more of them than it holds.
            int waitMillis =
                    outbox.isEmpty() ? (int) Math.min(settings.session().toMillis() / 4, 2500) : 0;
            send(List.of(), outbox.take(), waitMillis);
        }
    }

    private void send(List<MemberHeartbeat.Claims> claims, MemberHeartbeat.Changes changes, int waitMillis) {
        long sequence = ++sent;
        long sentNanos = loop.nanoTime();
        String name = settings.consumerGroup();
        Futures.then(
                loop,
                settings.cluster()
                        .groupHome()
                        .ask(
                                name,
                                logId -> new MemberHeartbeat(
                                        logId,
                                        name,
                                        memberId,
                                        epoch,
                                        sequence,
                                        lastCommit,
                                        claims,
                                        changes,
                                        waitMillis)),
                result -> onAnswer(sequence, sentNanos, result),
                failure -> onFailure(sequence, failure));
    }

    private void onAnswer(long sequence, long sentNanos, MemberHeartbeat.Result result) {
        if (stopped || sequence <= settled) {
            return;
        }
        epoch = result.epoch();
        if (!result.taken() || sequence != ++settled) {
            claimAgain();
            return;
        }
        claimed = true;
        reachedNanos = loop.nanoTime();
        pacing.reset();
        leaseUntil(sentNanos + (long) (settings.session().toNanos() * LEASE_SHARE));
        holder.onNews(result);
        send.request();
    }

    private void onFailure(long sequence, BraidException failure) {
        if (stopped || sequence <= settled) {
            return;
        }
        if (failure.reason() != Reason.UNAVAILABLE) {
            holder.onRefused(failure);
            return;
        }
        if (loop.nanoTime() - reachedNanos >= settings.timeout().toNanos()) {
            reachedNanos = loop.nanoTime();
            holder.onOutage(new BraidException(
                    Reason.UNAVAILABLE,
                    "The consumer group '" + settings.consumerGroup() + "' has been out of reach for "
                            + Arguments.format(settings.timeout()) + ". " + failure.getMessage()));
        }
        claimAgain();
    }

    private void claimAgain() {
        settled = sent;
        claimed = false;
        pacing.retry(this::sendClaims);
    }

    private void leaseUntil(long endNanos) {
        boolean had = hasLease();
        leaseEndNanos = endNanos;
        if (leaseEnd != null) {
            leaseEnd.cancel();
        }
        leaseEnd = loop.schedule(Math.max(0, endNanos - loop.nanoTime()), bell::ringLoudly);
        if (!had) {
            bell.ring();
        }
    }
}
