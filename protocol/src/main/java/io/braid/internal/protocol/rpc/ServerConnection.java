package io.braid.internal.protocol.rpc;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LoginToken;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.tls.Tls;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The answering end of a connection. Bytes that it cannot understand end this connection with a reason, and no other.
 */
public final class ServerConnection implements Socket.Listener, Intake.Receiver {
    private static final int MAX_PENDING_CLIENT_CALLS = 8192;

    /** Roughly what a pending call takes of the heap, and what each byte of its message adds. */
    private static final int CALL_BYTES = 512;

    private static final int HEAP_BYTES_PER_BYTE = 4;
    private static final int MAX_PENDING_HEAP_BYTES = 16 << 20;

    private static final Pattern HTTP = Pattern.compile("(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH|CONNECT|PRI) .*");
    private static final String HTTP_ANSWER = """
            HTTP/1.1 400 Bad Request\r
            Content-Type: text/plain\r
            Connection: close\r
            \r
            This is a Braid node's data port, which does not speak HTTP. Use the braid command or a client.
            """;

    private final Door door;
    private final Loop loop;
    private final Socket socket;
    private final Server server;
    private final Intake intake;

    /** The requests that may wait at the node for something to happen, by call id. */
    private final Map<Integer, Request<?>> waits = new HashMap<>();

    private @Nullable Greeting greeting;
    private @Nullable Hello hello;
    private @Nullable Endpoint endpoint;
    private boolean fromNode;
    private boolean closed;
    private int pendingCalls;
    private long pendingHeapBytes;

    public ServerConnection(Door door, Socket socket, Server server) {
        this(door, socket, server, true);
    }

    private ServerConnection(Door door, Socket socket, Server server, boolean hasPreamble) {
        this.door = door;
        this.loop = door.loop();
        this.socket = socket;
        this.server = server;
        this.intake = new Intake(door, socket, this, hasPreamble);
    }

    @Override
    public @Nullable ByteBuf room() {
        return intake.room();
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        intake.read(bytes);
    }

    @Override
    public void onWritable() {
        intake.regulate();
    }

    @Override
    public void onClosed(String reason, boolean connected) {
        if (intake.isMidFrame() && !fromNode) {
            door.onHangUp(socket, "Its last frame was cut off: " + reason + ".");
        }
        close();
    }

    @Override
    public void onPreamble(long preamble) {
        if (preamble >>> 16 != Frames.MAGIC) {
            String text = new String(ByteBuffer.allocate(8).putLong(preamble).array(), StandardCharsets.US_ASCII);
            if (HTTP.matcher(text).matches()) {
                socket.write(Unpooled.copiedBuffer(HTTP_ANSWER, StandardCharsets.US_ASCII));
            } else if (Tls.isHandshake((int) (preamble >>> 56))) {
                // By these bytes the caller knows that there is no TLS here.
                Frames.writePreamble(socket, loop.allocator());
            }
            door.onHangUp(socket, "It does not speak the Braid protocol, or has begun TLS on a port without.");
            close();
            return;
        }
        Frames.writePreamble(socket, loop.allocator());
        int version = (int) (preamble & 0xFFFF);
        if (version != Frames.VERSION) {
            hangUp(ErrorCode.UNSUPPORTED.because(
                    "The node speaks protocol version " + Frames.VERSION + ", not " + version + ". Upgrade it."));
        }
    }

    @Override
    public boolean hurry() {
        List<Request<?>> waiting = List.copyOf(waits.values());
        if (!waiting.stream().allMatch(Fetch.class::isInstance)) {
            return false;
        }
        waiting.forEach(fetch -> requireNonNull(endpoint).call(((Fetch) fetch).prompt(), done -> {}, failure -> {}));
        return true;
    }

    @Override
    public boolean isIdle() {
        return pendingCalls == 0;
    }

    @Override
    public Function<Socket, Socket.Listener> leaveFor(Door target) {
        closed = true;
        Hello greeted = requireNonNull(hello);
        User user = intake.user();
        return moved -> {
            ServerConnection next = new ServerConnection(target, moved, server.behind(target), false);
            next.intake.resume(user);
            next.open(greeted, user);
            return next;
        };
    }

    @Override
    public boolean isReady() {
        return pendingCalls < MAX_PENDING_CLIENT_CALLS && pendingHeapBytes < MAX_PENDING_HEAP_BYTES;
    }

    @Override
    public void onFrame(ByteBuf frame, boolean admitted) {
        int callId = frame.readInt();
        int kind = frame.readShort();
        if (endpoint == null) {
            greet(frame);
            return;
        }
        intake.checkUser();
        MessageType type = MessageType.of(kind);
        if (closed) {
            return;
        }
        if (type == null) {
            refuse(callId, ErrorCode.UNSUPPORTED.because("The node does not know requests of type " + kind + "."));
        } else if (type.sender() == MessageType.Sender.NODE && !fromNode) {
            refuse(callId, ErrorCode.NOT_PERMITTED.because("Only nodes may send " + type + "."));
        } else if (!fromNode && frame.getInt(frame.readerIndex()) > Limits.MAX_MESSAGE_BYTES) {
            throw new MalformedException("its message is over " + Units.formatBytes(Limits.MAX_MESSAGE_BYTES));
        } else {
            int start = frame.readerIndex();
            Request<?> request =
                    Wire.read(frame, type.requestClass(), fromNode ? Integer.MAX_VALUE : Limits.MAX_ITEMS_PER_REQUEST);
            Failure refusal = refusal(request, admitted || !frame.isReadable());
            if (refusal != null) {
                refuse(callId, refusal);
            } else {
                ByteBuf payload = frame.isReadable() ? frame.retainedSlice() : Unpooled.EMPTY_BUFFER;
                dispatch(endpoint, callId, request, frame.readerIndex() - start, payload);
            }
        }
    }

    private void greet(ByteBuf frame) {
        try {
            Hello said = greeting == null ? Wire.read(frame, Hello.class) : greeting.hello();
            byte[] token = greeting == null
                    ? said.token()
                    : Wire.read(frame, LoginToken.class).bytes();
            greeting = greeting == null ? new Greeting(socket, door, said) : greeting;
            Greeting.Proven proven = greeting.step(token);
            if (proven == null) {
                return;
            }
            Failure refusal = server.refusal(said);
            refusal = refusal != null || said.fromNode() ? refusal : intake.welcome(proven.user());
            if (refusal != null) {
                throw new LoginException(refusal);
            }
            greeting.confirm(proven);
            greeting = null;
            open(said, proven.user());
            if (fromNode) {
                intake.exempt();
            } else {
                intake.moveTo(door.steering().doorOf(said.core()));
            }
        } catch (LoginException e) {
            hangUp(e.failure());
        }
    }

    private void open(Hello said, User user) {
        hello = said;
        fromNode = said.fromNode();
        endpoint = server.endpoint(said, user, () -> closed);
    }

    private @Nullable Failure refusal(Request<?> request, boolean hasMemory) {
        if (!hasMemory) {
            return ErrorCode.UNAVAILABLE.because("The node has more writes waiting than it has memory for.");
        }
        if (request instanceof Produce) {
            return intake.overdraft(intake.user().writes());
        }
        return request instanceof Fetch ? intake.overdraft(intake.user().reads()) : null;
    }

    private <R> void dispatch(Endpoint target, int callId, Request<R> request, int messageBytes, ByteBuf payload) {
        int bytes = payload.readableBytes();
        int pinned = fromNode ? 0 : CALL_BYTES + HEAP_BYTES_PER_BYTE * messageBytes;
        pendingCalls++;
        intake.hold(bytes);
        pendingHeapBytes += pinned;
        intake.pin(pinned);
        intake.charge(intake.user().writes(), bytes);
        if (request.waitMillis() > 0 && !fromNode) {
            waits.put(callId, request);
        }
        target.call(
                request,
                payload,
                Reply.withPayload(
                        (response, data) -> {
                            count(request, data);
                            answer(callId, bytes, pinned, response, data);
                        },
                        failure -> answer(callId, bytes, pinned, failure, Unpooled.EMPTY_BUFFER)));
    }

    /** Only once it is answered are a request's lengths known to be true. */
    private void count(Request<?> request, ByteBuf answer) {
        if (request instanceof Produce produce) {
            produce.sections().forEach(section -> intake.count(section.logId(), section.bytes()));
        } else if (request instanceof Fetch fetch) {
            intake.count(fetch.logId(), answer.readableBytes());
        }
    }

    private void answer(int callId, int heldBytes, int pinnedBytes, Object message, ByteBuf payload) {
        pendingCalls--;
        waits.remove(callId);
        pendingHeapBytes -= pinnedBytes;
        intake.pin(-pinnedBytes);
        intake.hold(-heldBytes);
        intake.checkUser();
        intake.charge(intake.user().reads(), payload.readableBytes());
        int kind = message instanceof Failure ? Frames.FAILURE : Frames.RESPONSE;
        if (closed) {
            payload.release();
        } else if (!Frames.write(socket, loop.allocator(), callId, kind, message, payload)) {
            refuse(callId, Frames.tooLarge(message));
        }
        intake.regulate();
    }

    private void refuse(int callId, Failure failure) {
        Frames.write(socket, loop.allocator(), callId, Frames.FAILURE, failure, Unpooled.EMPTY_BUFFER);
    }

    @Override
    public void hangUp(Failure failure) {
        if (closed) {
            return;
        }
        door.onHangUp(socket, failure.message());
        refuse(Frames.CONNECTION_CALL, failure);
        close();
    }

    private void close() {
        closed = true;
        intake.close();
    }
}
