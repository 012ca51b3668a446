package io.braid.internal.protocol.rpc;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.access.Login;
import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LoginToken;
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
import java.util.ArrayList;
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
    private static final System.Logger LOG = System.getLogger(Connection.class.getName());

    private final Loop loop;
    private final Network network;
    private final Address address;
    private final Hello hello;
    private final long timeoutNanos;
    private @Nullable Attempt attempt;
    private boolean closed;
    private String lastDistrust = "";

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

    private record Unsent(int callId, Request<?> request, ByteBuf payload) {}

    /** One socket's life. */
    private final class Attempt implements Socket.Listener, FrameReader.Handler {
        private final Map<Integer, Pending<?>> pending = new LinkedHashMap<>();
        private final FrameReader reader = new FrameReader(loop.allocator(), this, false);
        private final Socket socket = network.connect(address, this);
        private Loop.@Nullable Timer watchdog;
        private int lastCallId;

        /** Set until the login is over. Requests wait for that, so none reaches a server that is not believed. */
        private Login.@Nullable Exchange login;

        private final List<Unsent> unsent = new ArrayList<>();

        Attempt() {
            Frames.writePreamble(socket, loop.allocator());
            Login credentials = network.login();
            login = credentials == null ? null : credentials.begin();
            greet(login == null ? hello : login.greet(hello));
        }

        <R> void send(Request<R> request, ByteBuf payload, Reply<R> reply) {
            MessageType type = MessageType.of(request);
            lastCallId = lastCallId % Integer.MAX_VALUE + 1;
            long deadline = loop.nanoTime() + timeoutNanos + TimeUnit.MILLISECONDS.toNanos(request.waitMillis());
            pending.put(lastCallId, new Pending<>(type, reply, deadline));
            if (login == null) {
                write(lastCallId, request, payload);
            } else {
                unsent.add(new Unsent(lastCallId, request, payload));
            }
            watch();
        }

        private void write(int callId, Request<?> request, ByteBuf payload) {
            if (!Frames.write(
                    socket, loop.allocator(), callId, MessageType.of(request).code(), request, payload)) {
                Pending<?> call = requireNonNull(pending.remove(callId));
                loop.execute(() -> call.reply.fail(Frames.tooLarge(request)));
            }
        }

        private void greet(Object message) {
            Frames.write(socket, loop.allocator(), Frames.CONNECTION_CALL, 0, message, Unpooled.EMPTY_BUFFER);
        }

        private void onToken(Login.Exchange exchange, LoginToken token) {
            try {
                byte[] next = exchange.answer(token.bytes());
                if (next != null) {
                    greet(new LoginToken(next));
                    return;
                }
                login = null;
                unsent.forEach(call -> write(call.callId, call.request, call.payload));
                unsent.clear();
            } catch (LoginException e) {
                onHungUp(e.failure());
            }
        }

        private void onHungUp(Failure failure) {
            if (failure.is(ErrorCode.NOT_AUTHENTICATED)) {
                distrust("Cannot log in at " + address + ". " + failure.message());
            } else {
                end(failure);
            }
        }

        @Override
        public void onDistrust(String reason) {
            distrust("Cannot connect to " + address + ": " + reason + ".");
        }

        /** To a node, one that is set up differently is as good as down: the others must go on without it. */
        private void distrust(String message) {
            if (hello.fromNode() && !message.equals(lastDistrust)) {
                lastDistrust = message;
                LOG.log(System.Logger.Level.WARNING, "{0} Compare the nodes'' auth.secret and tls settings.", message);
            }
            end((hello.fromNode() ? ErrorCode.UNREACHABLE : ErrorCode.NOT_AUTHENTICATED).because(message));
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
                    connected && login == null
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
                if (failed || login == null) {
                    onHungUp(Wire.read(frame, Failure.class));
                } else {
                    onToken(login, Wire.read(frame, LoginToken.class));
                }
                return;
            }
            Pending<?> call = login == null ? pending.get(callId) : null;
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
            unsent.forEach(call -> call.payload.release());
            unsent.clear();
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
