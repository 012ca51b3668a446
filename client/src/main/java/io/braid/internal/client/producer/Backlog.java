package io.braid.internal.client.producer;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The lanes and streams that have had records lately, which are all that a flush or the delivery time-out need look at.
 * Owned by the loop.
 */
final class Backlog {
    private static final long LONGEST_SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Loop loop;
    private final Dispatcher dispatcher;
    private final long timeoutNanos;
    private final String timedOut;
    private final List<Lane> lanes = new ArrayList<>();
    private final Set<OutboundStream> staging = new LinkedHashSet<>();
    private boolean sweeping;

    Backlog(Loop loop, Duration deliveryTimeout, Dispatcher dispatcher) {
        this.loop = loop;
        this.dispatcher = dispatcher;
        this.timeoutNanos = deliveryTimeout.toNanos();
        this.timedOut = "No acknowledgement came within " + Arguments.format(deliveryTimeout) + ". ";
    }

    void add(Lane lane) {
        if (!lane.inBacklog) {
            lane.inBacklog = true;
            lanes.add(lane);
            sweepLater();
        }
    }

    void add(OutboundStream stream) {
        staging.add(stream);
        sweepLater();
    }

    /** Completes when every record so far has been reported. */
    CompletableFuture<Void> flush() {
        List<CompletableFuture<Void>> parts = new ArrayList<>();
        parts.add(dispatcher.flush(lanes));
        for (OutboundStream stream : staging) {
            StagedRecord last = stream.lastStaged();
            if (last != null) {
                parts.add(last.whenUnstaged().thenCompose(unstaged -> dispatcher.flush(stream.lanes())));
            }
        }
        return Futures.all(parts);
    }

    /** Fails every record so far. */
    void abandon(BraidException cause) {
        staging.forEach(stream -> dispatcher.router().fail(stream, stream.unstage(record -> true), cause));
        lanes.forEach(lane -> lane.abandon(cause));
    }

    private void sweepLater() {
        if (!sweeping) {
            sweeping = true;
            loop.schedule(Math.min(LONGEST_SWEEP_NANOS, timeoutNanos / 8), this::sweep);
        }
    }

    private void sweep() {
        long cutoffNanos = loop.nanoTime() - timeoutNanos;
        lanes.removeIf(lane -> {
            lane.expire(cutoffNanos, timedOut);
            lane.inBacklog = !lane.isEmpty();
            return !lane.inBacklog;
        });
        staging.removeIf(stream -> {
            List<StagedRecord> expired = stream.unstageUpTo(cutoffNanos);
            if (!expired.isEmpty()) {
                Router router = dispatcher.router();
                router.fail(stream, expired, new BraidException(Reason.UNAVAILABLE, timedOut + router.trouble()));
            }
            return stream.lastStaged() == null;
        });
        sweeping = false;
        if (!lanes.isEmpty() || !staging.isEmpty()) {
            sweepLater();
            // Giving up on chunks may have made way for later ones.
            dispatcher.pump();
        }
    }
}
