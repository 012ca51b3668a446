package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The answering end of a connection. Bytes that it cannot understand end this connection with a reason, and no other.
 */
public final class ServerConnection implements Socket.Listener, Intake.Receiver {
    private static final System.Logger LOG = System.getLogger(ServerConnection.class.getName());
    private static final int MAX_PENDING_CLIENT_CALLS = 8192;
    private static final Pattern HTTP = Pattern.compile("(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH|CONNECT|PRI) .*");
    private static final String HTTP_ANSWER = """
            HTTP/1.1 400 Bad Request\r
            Content-Type: text/plain\r
            Connection: close\r
            \r
            This is a Braid node's data port, which does not speak HTTP. Use the braid command or a client.
            """;

    private final Loop loop;
    private final Socket socket;
    private final Server server;
    private final Intake intake;
    private @Nullable Endpoint endpoint;
    private boolean fromNode;
    private boolean closed;
    private int pendingCalls;

    public ServerConnection(Loop loop, Socket socket, Server server, RequestBudget budget) {
        this.loop = loop;
        this.socket = socket;
        this.server = server;
        this.intake = new Intake(loop, socket, budget, this, true);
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
            LOG.log(System.Logger.Level.INFO, "Dropped a cut-off frame from {0}: {1}.", socket, reason);
        }
        close();
    }

    @Override
    public void onPreamble(long preamble) {
        if (preamble >>> 16 != Frames.MAGIC) {
            String text = new String(ByteBuffer.allocate(8).putLong(preamble).array(), StandardCharsets.US_ASCII);
            if (HTTP.matcher(text).matches()) {
                socket.write(Unpooled.copiedBuffer(HTTP_ANSWER, StandardCharsets.US_ASCII));
            }
            LOG.log(System.Logger.Level.INFO, "Hung up on {0}, which does not speak the Braid protocol.", socket);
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
    public boolean isReady() {
        return pendingCalls < MAX_PENDING_CLIENT_CALLS;
    }

    @Override
    public void onFrame(ByteBuf frame, boolean admitted) {
        int callId = frame.readInt();
        int kind = frame.readShort();
        if (endpoint == null) {
            greet(Wire.read(frame, Hello.class));
            return;
        }
        MessageType type = MessageType.of(kind);
        if (type == null) {
            refuse(callId, ErrorCode.UNSUPPORTED.because("The node does not know requests of type " + kind + "."));
        } else if (type.sender() == MessageType.Sender.NODE && !fromNode) {
            refuse(callId, ErrorCode.INVALID_REQUEST.because("Only nodes may send " + type + "."));
        } else {
            Request<?> request = Wire.read(frame, type.requestClass());
            if (!frame.isReadable()) {
                dispatch(endpoint, callId, request, Unpooled.EMPTY_BUFFER);
            } else if (admitted) {
                dispatch(endpoint, callId, request, frame.retainedSlice());
            } else {
                refuse(
                        callId,
                        ErrorCode.UNAVAILABLE.because("The node has more writes waiting than it has memory for."));
            }
        }
    }

    private void greet(Hello hello) {
        Failure refusal = server.refusal(hello);
        if (refusal != null) {
            hangUp(refusal);
            return;
        }
        fromNode = hello.fromNode();
        if (fromNode) {
            intake.exempt();
        }
        endpoint = server.endpoint(hello);
    }

    private <R> void dispatch(Endpoint target, int callId, Request<R> request, ByteBuf payload) {
        int bytes = payload.readableBytes();
        pendingCalls++;
        intake.hold(bytes);
        target.call(
                request,
                payload,
                Reply.withPayload(
                        (response, data) -> answer(callId, bytes, Frames.RESPONSE, response, data),
                        failure -> answer(callId, bytes, Frames.FAILURE, failure, Unpooled.EMPTY_BUFFER)));
    }

    private void answer(int callId, int requestBytes, int kind, Object message, ByteBuf payload) {
        pendingCalls--;
        intake.hold(-requestBytes);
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
        LOG.log(
                failure.retriable() ? System.Logger.Level.DEBUG : System.Logger.Level.INFO,
                "Hung up on {0}. {1}",
                socket,
                failure.message());
        refuse(Frames.CONNECTION_CALL, failure);
        close();
    }

    private void close() {
        closed = true;
        intake.close();
    }
}
