package io.braid.internal.client.producer;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.cluster.ClientMeters;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Connections;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.protocol.batch.ChunkSealer;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A producer's work on the loop: it collects the senders' chunks, and gives each broker's queue its turn. */
final class Dispatcher {
    private static final long LONGEST_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Chunks are kept open for more records only until senders have paused for this long. */
    private static final long LULL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Loop loop;
    private final ProducerSettings settings;
    private final Inbox inbox;
    private final Accumulator accumulator;
    private final Router router;
    private final Backlog backlog;
    private final Connections connections;
    private final OncePerTurn pump;
    private final ClientMeters meters;
    private final Outcomes outcomes;
    private final ChunkSealer sealer = new ChunkSealer();
    private final Map<NodeAddress, BrokerQueue> queues = new LinkedHashMap<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private Loop.@Nullable Timer timer;
    private long timerNanos;
    private long appendedNanos;
    private long transaction = Chunk.NO_TRANSACTION;

    /** Only a transactional producer has a {@code gate}. */
    Dispatcher(Cluster cluster, ProducerSettings settings, @Nullable SendGate gate) {
        this.loop = cluster.io().loop();
        this.settings = settings;
        this.meters = cluster.meters();
        this.outcomes = new Outcomes(meters);
        this.connections =
                cluster.newConnections(Cluster.REQUEST_TIMEOUT, broker -> router().refreshAllAt(queueOf(broker)));
        this.pump = new OncePerTurn(loop, this::pump);
        this.inbox = new Inbox(loop, this);
        this.accumulator = new Accumulator(cluster.io(), settings, inbox, gate);
        this.router = new Router(cluster, connections, this, settings.missingStreams());
        this.backlog = new Backlog(loop, settings.deliveryTimeout(), this);
        LongSupplier buffered = accumulator.pool()::usedBytes;
        meters.bufferedBytes.add(buffered);
        ended.thenRun(() -> meters.bufferedBytes.remove(buffered));
    }

    void pump() {
        if (ended.isDone()) {
            return;
        }
        long dueNanos = collect() ? Math.min(settings.lingerNanos(), LONGEST_TICK_NANOS) : Long.MAX_VALUE;
        long nowNanos = loop.nanoTime();
        if (accumulator.hasAppended()) {
            appendedNanos = nowNanos;
        }
        long crowdNanos = nowNanos - appendedNanos < LULL_NANOS ? settings.mostCrowdNanos() : 0;
        for (BrokerQueue queue : queues.values()) {
            dueNanos =
                    Math.min(dueNanos, queue.send(nowNanos, accumulator.pool().isExhausted(), crowdNanos));
            if (crowdNanos > 0 && queue.isCrowded()) {
                dueNanos = Math.min(dueNanos, LULL_NANOS);
            }
        }
        if (dueNanos != Long.MAX_VALUE && (timer == null || nowNanos + dueNanos - timerNanos < 0)) {
            if (timer != null) {
                timer.cancel();
            }
            timerNanos = nowNanos + dueNanos;
            timer = loop.schedule(dueNanos, () -> {
                timer = null;
                pump();
            });
        }
    }

    void requestPump() {
        pump.request();
    }

    /** Closes the open chunks of these lanes. The result completes when their records so far have been reported. */
    CompletableFuture<Void> flush(List<Lane> lanes) {
        pump.request();
        return Futures.all(lanes.stream().map(Lane::flush).toList());
    }

    /** Fails when records have failed that no earlier flush has told of. */
    CompletableFuture<Void> flush() {
        long toldRecords = outcomes.toldRecords();
        return drain().thenRun(() -> outcomes.tellSince(toldRecords));
    }

    /** Fails when any record has ever failed. */
    CompletableFuture<Void> close(long timeoutNanos) {
        Loop.Timer deadline = loop.schedule(timeoutNanos, this::abort);
        drain().thenRunAsync(this::abort, loop);
        return ended.thenRun(() -> {
            deadline.cancel();
            outcomes.tellSince(0);
        });
    }

    /** Fails every record that has no outcome, and lets go of everything. */
    void abort() {
        if (ended.isDone()) {
            return;
        }
        accumulator.close();
        router.close(new BraidException(Reason.CLOSED, "The producer was closed before the cluster answered."));
        connections.close();
        accumulator.pool().dropFree();
        ended.complete(null);
    }

    BrokerQueue queueOf(NodeAddress broker) {
        return queues.computeIfAbsent(
                broker,
                key -> new BrokerQueue(loop, connections.toBroker(broker), settings.lingerNanos(), pump, meters));
    }

    void finish(PendingChunk chunk, int sequence) {
        chunk.finish(sealer, settings.codec(), router.producerId(), sequence);
    }

    /** For any thread. */
    Accumulator accumulator() {
        return accumulator;
    }

    Router router() {
        return router;
    }

    Backlog backlog() {
        return backlog;
    }

    Outcomes outcomes() {
        return outcomes;
    }

    ChunkSealer sealer() {
        return sealer;
    }

    /** The number for the chunks that are sent from now on. No chunk without an outcome may be left. */
    void setTransaction(long number) {
        transaction = number;
    }

    long transaction() {
        return transaction;
    }

    /** Fails every record that has no outcome, and goes on. */
    void abandon(BraidException cause) {
        collect();
        backlog.abandon(cause);
        pump.request();
    }

    /** Completes when every record so far has been reported. */
    CompletableFuture<Void> drain() {
        // The pump that the flush requests keeps any promise made to the inbox here.
        collect();
        return backlog.flush();
    }

    /** Returns whether the inbox has been promised another look. */
    private boolean collect() {
        boolean ticks = settings.lingerNanos() > 0;
        List<Lane> lanes = inbox.take(ticks);
        for (int i = 0; i < lanes.size(); i++) {
            lanes.get(i).collect(false);
            backlog.add(lanes.get(i));
        }
        return ticks && !lanes.isEmpty();
    }
}
