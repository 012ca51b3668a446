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
 */
final class Pulse {
    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final long LEAST_LATE_NANOS = TimeUnit.MILLISECONDS.toNanos(Heartbeat.INTERVAL_MILLIS * 3L / 2);

    /** One heartbeat may have been on its way when the process died. A second shows that only the probes fail. */
    private static final int HEARTBEATS_TO_REFUTE = 2;

    final Run run;

    private final Node node;
    private final Peers peers;
    private final Proposals proposals;
    private final Prober prober;
    private final long patienceNanos;
    private final long lateNanos;
    private @Nullable Heartbeat heartbeat;
    private boolean heard;
    private long silentNanos;
    private boolean refusing;
    private int heartbeatsSinceRefusing;
    private boolean proposing;

    Pulse(Node node, Duration failureTimeout, Peers peers, Proposals proposals) {
        this.run = node.run();
        this.node = node;
        this.peers = peers;
        this.proposals = proposals;
        this.patienceNanos = failureTimeout.toNanos() / 2;
        this.lateNanos = Math.max(patienceNanos, LEAST_LATE_NANOS);
        // The first probe goes out now, so the node is as good as late.
        this.silentNanos = lateNanos + 1;
        this.prober = peers.probe(node, true, this::onAnswer, this::onGone);
    }

    @Nullable
    Heartbeat heartbeat() {
        return heartbeat;
    }

    boolean wasHeard() {
        return heard;
    }

    void onHeard() {
        heard = true;
        silentNanos = 0;
        peers.onReached(node);
    }

    void onHeartbeat(Heartbeat latest) {
        heartbeat = latest;
        onHeard();
        if (refusing && heartbeatsSinceRefusing < HEARTBEATS_TO_REFUTE) {
            heartbeatsSinceRefusing++;
            prober.ask();
        }
        long[] damaged = Arrays.stream(latest.damagedSegments())
                .filter(segmentId -> Membership.isTrusted(node, segmentId))
                .toArray();
        if (!proposing && !isGone() && (node.down || node.diskFailing != latest.diskFailing() || damaged.length > 0)) {
            if (node.down) {
                LOG.info("Node {} is up again.", node.id());
            }
            propose(new Command.Report(run, latest.diskFailing(), damaged));
        }
    }

    /** {@code stalled} says that the leader has been held up, and may not have read an answer that has come. */
    void tick(long tickNanos, boolean stalled) {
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

    private void onAnswer() {
        refusing = false;
        onHeard();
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
        if (!node.down && !proposing && (isGone() || silentNanos > lateNanos + patienceNanos) && peers.mayBlame(node)) {
            LOG.info("Node {} is down: {}.", node.id(), isGone() ? "it cannot be connected to" : "it does not answer");
            propose(new Command.MarkDown(run));
        }
    }

    private void propose(Command command) {
        proposing = true;
        proposals.write(command, Reply.of(done -> proposing = false, failure -> proposing = false));
    }
}
