package io.braid.internal.client.producer;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException.Reason;
import io.braid.client.ChunkListener;
import io.braid.client.SendException;
import io.braid.client.StreamWriter;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.runtime.Loop;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where users' threads put records: a producer's streams by name, and the memory that they share. */
final class Accumulator {
    private final IoThread io;
    private final ProducerSettings settings;
    private final ChunkPool pool;
    private final Inbox inbox;
    private final @Nullable SendGate gate;
    private final Map<String, OutboundStream> streams = new ConcurrentHashMap<>();
    private volatile boolean closed;
    private volatile boolean appended;
    private volatile @Nullable String trouble;

    Accumulator(IoThread io, ProducerSettings settings, Inbox inbox, @Nullable SendGate gate) {
        this.gate = gate;
        this.io = io;
        this.settings = settings;
        this.inbox = inbox;
        this.pool = new ChunkPool(io.loop(), settings, inbox::wake);
    }

    /** The stream that the name stands for now. */
    OutboundStream stream(String name) {
        checkOpen();
        OutboundStream stream = streams.get(requireNonNull(name, "stream"));
        return stream != null
                ? stream
                : streams.computeIfAbsent(Arguments.streamName(name), key -> new OutboundStream(name, this));
    }

    /** Returns false, having taken nothing, when the buffer is full and the caller may not wait. */
    boolean append(
            OutboundStream first,
            int streamlet,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp,
            ChunkListener listener,
            boolean mayWait) {
        long time = timestamp == StreamWriter.NOW
                ? io.loop().currentTimeMillis()
                : Arguments.notNegative("A timestamp", timestamp);
        if (gate == null) {
            return appendAt(first, streamlet, key, value, extras, time, listener, mayWait);
        }
        checkOpen();
        gate.enter();
        try {
            return appendAt(first, streamlet, key, value, extras, time, listener, mayWait);
        } catch (SendException e) {
            gate.onRefused(e);
            throw e;
        } finally {
            gate.leave();
        }
    }

    private boolean appendAt(
            OutboundStream first,
            int streamlet,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long time,
            ChunkListener listener,
            boolean mayWait) {
        OutboundStream stream = first;
        long patienceNanos = settings.maxBlockNanos();
        while (true) {
            checkOpen();
            Appended outcome = stream.append(streamlet, key, value, extras, time, listener);
            if (outcome == Appended.TAKEN) {
                if (!appended) {
                    appended = true;
                }
                return true;
            }
            if (outcome == Appended.NO_ROOM) {
                if (!mayWait) {
                    return false;
                }
                patienceNanos -= awaitRoom(patienceNanos);
            }
            if (stream.isRetired()) {
                stream = stream(stream.name());
            }
        }
    }

    /** Whether a record has been taken since the last call. */
    boolean hasAppended() {
        boolean any = appended;
        appended = false;
        return any;
    }

    /** Says why the buffer does not empty, or withdraws that. */
    void setTrouble(@Nullable String reason) {
        trouble = reason;
    }

    void checkOpen() {
        if (closed) {
            throw Errors.ofSend(Errors.closed("producer"), false);
        }
    }

    /** Refuses further records. A sender that is waiting for room notices at its next look. */
    void close() {
        closed = true;
    }

    @Nullable
    OutboundStream find(String name) {
        return streams.get(name);
    }

    List<OutboundStream> streams() {
        return List.copyOf(streams.values());
    }

    void forget(OutboundStream stream) {
        streams.remove(stream.name(), stream);
    }

    Loop loop() {
        return io.loop();
    }

    ChunkPool pool() {
        return pool;
    }

    Inbox inbox() {
        return inbox;
    }

    /** Returns how long it waited. */
    private long awaitRoom(long patienceNanos) {
        if (patienceNanos <= 0) {
            throw new SendException(
                    Reason.BUFFER_FULL,
                    "The producer's buffer of " + Units.formatBytes(settings.bufferBytes()) + " stayed full for "
                            + Arguments.format(Duration.ofNanos(settings.maxBlockNanos()))
                            + ". "
                            + Objects.requireNonNullElse(
                                    trouble, "Check that the cluster is healthy, or send more slowly."),
                    false);
        }
        io.checkMayWait();
        long startNanos = io.loop().nanoTime();
        try {
            pool.awaitRoom(patienceNanos);
        } catch (InterruptedException e) {
            throw Errors.ofSend(Errors.interrupted(), false);
        }
        return io.loop().nanoTime() - startNanos;
    }
}
