package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.rpc.Reply;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a leader has heard from one run of a node, and what it proposes on that account. Silence is counted in the
 * leader's own ticks, so time that it spent paused is held against nobody.
 *
 * <p>There are two signals: heartbeats, and answers to probes. A node is soon down without both, and in the end without
 * either.
 */
final class Pulse {
    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final long LEAST_LATE_NANOS = TimeUnit.MILLISECONDS.toNanos(Heartbeat.INTERVAL_MILLIS * 3L / 2);

    /** One heartbeat may have been on its way when the process died. A second shows that only the probes fail. */
    private static final int HEARTBEATS_TO_REFUTE = 2;

    /** After this many failure time-outs, a signal counts as missing. */
    private static final int TIMEOUTS_TO_MISS = 3;

    private static final int TIMEOUTS_TO_BLAME_ONE_WAY = 6;

    final Run run;

    private final Node node;
    private final Peers peers;
    private final Proposals proposals;
    private final Prober prober;
    private final long patienceNanos;
    private final long lateNanos;
    private final long timeoutNanos;
    private @Nullable Heartbeat heartbeat;
    private boolean heard;
    private long silentNanos;
    private long sinceHeartbeatNanos;
    private long sinceAnswerNanos;
    private long sinceAskingNanos;
    private boolean leaderCutOff;

    /** The node is down, and has sent a heartbeat that no answer has followed yet. */
    private boolean returning;

    private boolean refusing;
    private int heartbeatsSinceRefusing;
    private boolean proposing;

    /** A leader without a majority proposes again and again, and logs it only the first time. */
    private boolean blamed;

    Pulse(Node node, Duration failureTimeout, Peers peers, Proposals proposals) {
        this.run = node.run();
        this.node = node;
        this.peers = peers;
        this.proposals = proposals;
        this.patienceNanos = failureTimeout.toNanos() / 2;
        this.lateNanos = Math.max(patienceNanos, LEAST_LATE_NANOS);
        this.timeoutNanos = lateNanos + patienceNanos;
        // The first probe goes out now, so the node is as good as late.
        this.silentNanos = lateNanos + 1;
        this.prober = peers.probe(node, true, this::onAnswer, this::onGone);
    }

    @Nullable
    Heartbeat heartbeat() {
        return isMissing(sinceHeartbeatNanos) ? null : heartbeat;
    }

    boolean isSilent() {
        return silentNanos > timeoutNanos;
    }

    boolean isOneWay() {
        return isMissing(sinceHeartbeatNanos) || isMissing(sinceAnswerNanos);
    }

    boolean wasHeard() {
        return heard;
    }

    void onHeard() {
        heard = true;
        blamed = false;
        silentNanos = 0;
        peers.onReached(node);
    }

    void onHeartbeat(Heartbeat latest) {
        heartbeat = latest;
        sinceHeartbeatNanos = 0;
        onHeard();
        returning = node.down;
        if (returning || isGone()) {
            prober.ask();
        }
        if (isGone()) {
            heartbeatsSinceRefusing++;
        }
        if (!node.down || leaderCutOff) {
            report(latest);
        }
    }

    private void report(Heartbeat latest) {
        long[] damaged = Arrays.stream(latest.damagedSegments())
                .filter(segmentId -> Membership.isTrusted(node, segmentId))
                .toArray();
        boolean diskChanged = node.diskFailing != latest.diskFailing() || node.diskFull != latest.diskFull();
        if (!proposing && !isGone() && (node.down || diskChanged || damaged.length > 0)) {
            if (node.down) {
                LOG.info("Node {} is up again.", node.id());
            }
            propose(new Command.Report(run, latest.diskFailing(), damaged, latest.diskFull()));
        }
    }

    /**
     * {@code stalled} says that the leader has been held up, and may not have read an answer that has come. While it
     * seems {@code cutOff} itself, one signal is enough.
     */
    void tick(long tickNanos, boolean stalled, boolean cutOff) {
        leaderCutOff = cutOff;
        if (!stalled) {
            ageSignals(tickNanos);
        }
        boolean wasLate = silentNanos > lateNanos;
        silentNanos += tickNanos;
        if (silentNanos > lateNanos && (!wasLate || stalled)) {
            silentNanos = lateNanos + 1;
            if (!node.down) {
                prober.ask();
            }
        }
        judge();
    }

    void close() {
        prober.close();
    }

    private void ageSignals(long tickNanos) {
        // The cap leaves every node time to get through again once the leader's own fault has ended.
        long capNanos = leaderCutOff ? TIMEOUTS_TO_MISS * timeoutNanos : Long.MAX_VALUE;
        sinceHeartbeatNanos = Math.min(capNanos, sinceHeartbeatNanos + tickNanos);
        sinceAnswerNanos = Math.min(capNanos, sinceAnswerNanos + tickNanos);
        sinceAskingNanos += tickNanos;
        if (!node.down && sinceAskingNanos >= timeoutNanos) {
            sinceAskingNanos = 0;
            prober.ask();
        }
    }

    private boolean isMissing(long absentNanos) {
        return absentNanos >= TIMEOUTS_TO_MISS * timeoutNanos;
    }

    private void onAnswer() {
        refusing = false;
        sinceAnswerNanos = 0;
        onHeard();
        if (returning && node.down && heartbeat != null && sinceHeartbeatNanos <= lateNanos) {
            report(heartbeat);
        }
        returning = false;
    }

    private void onGone() {
        if (!refusing) {
            refusing = true;
            heartbeatsSinceRefusing = 0;
        }
        judge();
    }

    private boolean isGone() {
        return refusing && heartbeatsSinceRefusing < HEARTBEATS_TO_REFUTE;
    }

    private void judge() {
        String fault = fault();
        if (!node.down && !proposing && fault != null && peers.mayBlame(node)) {
            if (!blamed) {
                LOG.info("Node {} is down: {}.", node.id(), fault);
            }
            blamed = true;
            returning = false;
            propose(new Command.MarkDown(run));
        }
    }

    private @Nullable String fault() {
        long limitNanos = TIMEOUTS_TO_BLAME_ONE_WAY * timeoutNanos;
        if (isGone()) {
            return "it cannot be connected to";
        } else if (isSilent()) {
            return "it does not answer";
        } else if (sinceHeartbeatNanos >= limitNanos) {
            return "it answers probes, but its heartbeats do not arrive";
        }
        return sinceAnswerNanos >= limitNanos ? "its heartbeats arrive, but it answers no probe" : null;
    }

    private void propose(Command command) {
        proposing = true;
        proposals.write(command, Reply.of(done -> proposing = false, failure -> proposing = false));
    }
}
