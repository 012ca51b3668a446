package io.braid.internal.client.producer;

import static java.util.Objects.requireNonNull;

import io.braid.client.ChunkListener;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.StreamWriter;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.protocol.Limits;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The producer, with forms of flush and close that do not wait. */
public sealed class BraidProducer implements Producer, OpenParts.Part permits BraidTransactionalProducer {
    private final IoThread io;
    private final OpenParts parts;
    private final Dispatcher dispatcher;
    private final Accumulator accumulator;
    private final AtomicBoolean closing = new AtomicBoolean();

    BraidProducer(Cluster cluster, OpenParts parts, Dispatcher dispatcher) {
        this.io = cluster.io();
        this.parts = parts;
        this.dispatcher = dispatcher;
        this.accumulator = dispatcher.accumulator();
    }

    @Override
    public CompletableFuture<Position> send(String stream, byte @Nullable [] key, byte @Nullable [] value) {
        RecordFuture future = new RecordFuture();
        accumulator.append(
                accumulator.stream(stream),
                StreamWriter.ANY_STREAMLET,
                wrap(key),
                wrap(value),
                Extras.NONE,
                StreamWriter.NOW,
                future,
                true);
        return future;
    }

    @Override
    public CompletableFuture<Position> send(String stream, OutgoingRecord record) {
        return offer(stream, record, true).orElseThrow();
    }

    @Override
    public Optional<CompletableFuture<Position>> trySend(String stream, OutgoingRecord record) {
        return offer(stream, record, false);
    }

    @Override
    public StreamWriter writer(String stream, ChunkListener listener) {
        return new Writer(accumulator, accumulator.stream(stream), requireNonNull(listener, "listener"));
    }

    @Override
    public void flush() {
        io.block(this::flushAsync);
    }

    public CompletableFuture<Void> flushAsync() {
        return io.submit(dispatcher::flush);
    }

    @Override
    public void close() {
        io.block(this::closeAsync);
    }

    @Override
    public void close(Duration timeout) {
        io.block(() -> closeAsync(timeout));
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        // Every record has its outcome before this much time has passed.
        return closeAsync(Limits.MAX_DELIVERY_TIMEOUT.multipliedBy(2));
    }

    /** Every call completes when the producer has ended. Only the first reports failures. */
    public CompletableFuture<Void> closeAsync(Duration timeout) {
        long timeoutNanos = Arguments.waitNanos("A time-out", timeout);
        boolean first = closing.compareAndSet(false, true);
        accumulator.close();
        CompletableFuture<Void> ended =
                io.submit(() -> end(timeoutNanos)).whenComplete((done, thrown) -> parts.remove(this));
        return first ? ended : ended.exceptionally(reported -> null);
    }

    @Override
    public void halt() {
        dispatcher.abort();
    }

    /** Closes, on the loop. */
    CompletableFuture<Void> end(long timeoutNanos) {
        return dispatcher.close(timeoutNanos);
    }

    Dispatcher dispatcher() {
        return dispatcher;
    }

    private Optional<CompletableFuture<Position>> offer(String stream, OutgoingRecord record, boolean mayWait) {
        RecordFuture future = new RecordFuture();
        boolean taken = accumulator.append(
                accumulator.stream(stream),
                record.streamlet().orElse(StreamWriter.ANY_STREAMLET),
                wrap(record.keys().isEmpty() ? null : record.keys().get(0)),
                wrap(record.value()),
                Extras.of(record),
                record.timestamp().orElse(StreamWriter.NOW),
                future,
                mayWait);
        return taken ? Optional.of(future) : Optional.empty();
    }

    private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
        return bytes == null ? null : ByteBuffer.wrap(bytes);
    }

    /** The listener of a single record. */
    private static final class RecordFuture extends CompletableFuture<Position> implements ChunkListener {
        @Override
        public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {
            complete(new Position(stream, streamlet, lane, firstOffset));
        }

        @Override
        public void onFailed(String stream, int streamlet, int records, SendException failure) {
            completeExceptionally(failure);
        }
    }
}
