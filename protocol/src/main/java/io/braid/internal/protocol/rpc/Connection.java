package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calling end of a connection to one address. It connects when first called, and again after a failure.
 *
 * <p>Requests arrive in the order called; replies come in any order. When one is overdue the socket is dropped and all
 * that are pending fail, in the order called, so a caller never has to wonder about a late reply.
 */
public final class Connection implements Endpoint {
    private final Loop loop;
    private final Network network;
    private final Address address;
    private final Hello hello;
    private final long timeoutNanos;
    private @Nullable Attempt attempt;
    private boolean closed;

    public Connection(Loop loop, Network network, Address address, Hello hello, Duration timeout) {
        this.loop = loop;
        this.network = network;
        this.address = address;
        this.hello = hello;
        this.timeoutNanos = timeout.toNanos();
    }

    public Address address() {
        return address;
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        if (closed) {
            payload.release();
            loop.execute(() -> reply.fail(ErrorCode.UNREACHABLE.because(closedMessage())));
            return;
        }
        if (attempt == null) {
            attempt = new Attempt();
        }
        attempt.send(request, payload, reply);
    }

    /** Fails what is pending, and every later call. */
    public void close() {
        closed = true;
        if (attempt != null) {
            attempt.end(ErrorCode.DISCONNECTED.because(closedMessage()));
        }
    }

    /** Fails what is pending instead of waiting for its time-out. The next call connects again. */
    public void giveUp(String reason) {
        if (attempt != null && !attempt.pending.isEmpty()) {
            attempt.end(ErrorCode.DISCONNECTED.because(reason));
        }
    }

    private String closedMessage() {
        return "The connection to " + address + " was closed.";
    }

    private record Pending<R>(MessageType type, Reply<R> reply, long deadlineNanos) {
        @SuppressWarnings("unchecked")
        void complete(Object response, ByteBuf payload) {
            reply.ok((R) response, payload);
        }
    }

    /** One socket's life. */
    private final class Attempt implements Socket.Listener, FrameReader.Handler {
        private final Map<Integer, Pending<?>> pending = new LinkedHashMap<>();
        private final FrameReader reader = new FrameReader(loop.allocator(), this, false);
        private final Socket socket = network.connect(address, this);
        private Loop.@Nullable Timer watchdog;
        private int lastCallId;

        Attempt() {
            Frames.writePreamble(socket, loop.allocator());
            Frames.write(socket, loop.allocator(), Frames.CONNECTION_CALL, 0, hello, Unpooled.EMPTY_BUFFER);
        }

        <R> void send(Request<R> request, ByteBuf payload, Reply<R> reply) {
            MessageType type = MessageType.of(request);
            lastCallId = lastCallId % Integer.MAX_VALUE + 1;
            if (!Frames.write(socket, loop.allocator(), lastCallId, type.code(), request, payload)) {
                loop.execute(() -> reply.fail(Frames.tooLarge(request)));
                return;
            }
            long deadline = loop.nanoTime() + timeoutNanos + TimeUnit.MILLISECONDS.toNanos(request.waitMillis());
            pending.put(lastCallId, new Pending<>(type, reply, deadline));
            watch();
        }

        @Override
        public @Nullable ByteBuf room() {
            return reader.room();
        }

        @Override
        public void onBytes(ByteBuf bytes) {
            try {
                reader.read(bytes);
            } catch (MalformedException e) {
                end(ErrorCode.DISCONNECTED.because(address + " sent a malformed reply: " + e.getMessage() + "."));
            }
        }

        @Override
        public void onClosed(String reason, boolean connected) {
            end(
                    connected
                            ? ErrorCode.DISCONNECTED.because("The connection to " + address + " broke: " + reason + ".")
                            : ErrorCode.UNREACHABLE.because("Cannot connect to " + address + ": " + reason + "."));
        }

        @Override
        public void onPreamble(long preamble) {
            if (preamble >>> 16 != Frames.MAGIC) {
                end(ErrorCode.UNREACHABLE.because("The server at " + address + " is not a Braid node."));
            }
        }

        @Override
        public void onFrame(ByteBuf frame) {
            int callId = frame.readInt();
            boolean failed = frame.readShort() != Frames.RESPONSE;
            if (callId == Frames.CONNECTION_CALL) {
                end(Wire.read(frame, Failure.class));
                return;
            }
            Pending<?> call = pending.get(callId);
            if (call == null) {
                throw new MalformedException("it answers no request");
            }
            Object message = failed ? Wire.read(frame, Failure.class) : Wire.read(frame, call.type.responseClass());
            pending.remove(callId);
            if (message instanceof Failure failure) {
                call.reply.fail(failure);
            } else {
                call.complete(message, frame.isReadable() ? frame.retainedSlice() : Unpooled.EMPTY_BUFFER);
            }
        }

        void end(Failure failure) {
            attempt = null;
            socket.close();
            reader.close();
            if (watchdog != null) {
                watchdog.cancel();
            }
            List<Pending<?>> failed = List.copyOf(pending.values());
            pending.clear();
            failed.forEach(call -> call.reply.fail(failure));
        }

        private void watch() {
            if (watchdog == null && !pending.isEmpty()) {
                watchdog = loop.schedule(timeoutNanos / 4, this::checkDeadlines);
            }
        }

        private void checkDeadlines() {
            watchdog = null;
            long now = loop.nanoTime();
            if (pending.values().stream().anyMatch(call -> now - call.deadlineNanos >= 0)) {
                end(ErrorCode.DISCONNECTED.because(
                        address + " did not answer within " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms."));
            } else {
                watch();
            }
        }
    }
}
