package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** A connection on which a test sends exactly the requests that it means to. */
final class Line implements AutoCloseable {
    private record Sent(ApiKeys key, short version, int correlationId) {}

    private final Socket socket;
    private final DataInputStream in;
    private final ArrayDeque<Sent> sent = new ArrayDeque<>();
    private int lastCorrelationId;

    Line(String host, int port) throws IOException {
        this(new Socket(host, port));
    }

    Line(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
    }

    /** In the newest version. */
    <R extends ApiMessage> R ask(ApiMessage request) throws IOException {
        return ask(request, ApiKeys.forId(request.apiKey()).latestVersion(false));
    }

    <R extends ApiMessage> R ask(ApiMessage request, int version) throws IOException {
        send(request, version);
        return receive();
    }

    void send(ApiMessage request, int version) throws IOException {
        ApiKeys key = ApiKeys.forId(request.apiKey());
        RequestHeader header = new RequestHeader(key, (short) version, "line", ++lastCorrelationId);
        sendFrame(RequestUtils.serialize(header.data(), header.headerVersion(), request, (short) version));
        if (!(request instanceof ProduceRequestData produce && produce.acks() == 0)) {
            sent.add(new Sent(key, (short) version, lastCorrelationId));
        }
    }

    void sendFrame(ByteBuffer frame) throws IOException {
        sendBytes(ByteBuffer.allocate(4 + frame.remaining())
                .putInt(frame.remaining())
                .put(frame)
                .array());
    }

    void sendBytes(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** The answer to the oldest request, which must come first and have nothing after its end. */
    @SuppressWarnings("unchecked")
    <R extends ApiMessage> R receive() throws IOException {
        Sent request = sent.remove();
        ByteBuffer frame = receiveFrame();
        ResponseHeader header = ResponseHeader.parse(frame, request.key.responseHeaderVersion(request.version));
        assertThat(header.correlationId()).isEqualTo(request.correlationId);
        ApiMessage response = request.key.messageType.newResponse();
        response.read(new ByteBufferAccessor(frame), request.version);
        assertThat(frame.remaining()).isZero();
        return (R) response;
    }

    ByteBuffer receiveFrame() throws IOException {
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }

    boolean hasAnswer() throws IOException {
        return in.available() > 0;
    }

    /** Waits for the next byte, of which there must be none. */
    void assertClosed() {
        assertThatThrownBy(in::readByte).isInstanceOfAny(EOFException.class, SocketException.class, SSLException.class);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
