package io.braid.internal.kafka.wire;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.braid.internal.protocol.Invariants;
import io.braid.internal.protocol.access.NameSet;
import io.braid.internal.protocol.access.Permits;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request, from its frame to its answer. It is ended exactly once, on its connection's loop. */
public final class Call {
    private static final Logger LOG = LoggerFactory.getLogger(Call.class);
    private static final int VERSION_INDEX = 2;
    private static final int CORRELATION_INDEX = 4;

    /** Roughly what a field takes of the heap, with its part of the answer. */
    private static final int HEAP_BYTES_PER_FIELD = 32;

    private final KafkaConnection connection;
    private final boolean admitted;
    private final short key;
    private final short version;
    private final int correlationId;
    private ByteBuf frame;
    private int heldBytes;
    private long pinnedBytes;
    private String clientId = "";
    private @Nullable AbstractRequest request;
    private @Nullable List<ByteBuf> answer;
    private boolean letsNextStart;

    /** Takes over {@code frame}. */
    Call(KafkaConnection connection, ByteBuf frame, boolean admitted) {
        this.admitted = admitted;
        this.connection = connection;
        this.frame = frame;
        this.heldBytes = frame.readableBytes();
        this.key = frame.getShort(0);
        this.version = frame.getShort(VERSION_INDEX);
        this.correlationId = frame.getInt(CORRELATION_INDEX);
    }

    public KafkaConnection connection() {
        return connection;
    }

    /** False when it has come while the budget for requests was far overdrawn. */
    public boolean isAdmitted() {
        return admitted;
    }

    /** The names on which its user has that permission. */
    public NameSet allowed(Grant.Action action, Grant.Kind kind) {
        return permits().to(action, kind);
    }

    /** The names on which its user has any. */
    public NameSet seen(Grant.Kind kind) {
        return permits().toSee(kind);
    }

    public Permits permits() {
        return connection.user().permits();
    }

    public String clientId() {
        return clientId;
    }

    /** A Produce request's records lie in its frame, and last until {@link #letNextStart}. */
    public AbstractRequest request() {
        return requireNonNull(request);
    }

    /** That of the answer, which is 0 for an ApiVersions request that is too new. */
    public short version() {
        return request().version();
    }

    /** A Produce has been handed to its logs, and needs its frame no more. */
    public void letNextStart() {
        letsNextStart = true;
        dropFrame();
        connection.advance();
    }

    public void respond(Message response) {
        respond(response, UnaryOperator.identity());
    }

    /** {@code finish} takes over the encoded response, and returns what is sent. It is always called. */
    public void respond(Message response, UnaryOperator<ByteBuf> finish) {
        ByteBuf body;
        try {
            body = Encoder.encode(response, version(), connection.loop().allocator());
        } catch (RuntimeException e) {
            LOG.warn("Cannot encode the answer to {} of version {}.", request().apiKey(), version(), e);
            finish.apply(connection.loop().allocator().ioBuffer()).release();
            hangUp("Its request has no answer in its version.");
            return;
        }
        respond(finish.apply(body));
    }

    /** Takes over an encoded response. */
    public void respond(ByteBuf body) {
        boolean tagged = request().apiKey().responseHeaderVersion(version()) > 0;
        ByteBuf header = connection.loop().allocator().ioBuffer(2 * Integer.BYTES + 1);
        header.writeInt(Integer.BYTES + (tagged ? 1 : 0) + body.readableBytes()).writeInt(correlationId);
        end(List.of(tagged ? header.writeByte(0) : header, body));
    }

    public void respondNothing() {
        end(List.of());
    }

    /** Answers with the error for all that the request names. */
    public void fail(Errors error) {
        respond(request().getErrorResponse(0, error.exception()).data());
    }

    /** Ends the call by closing its connection, which is Kafka's only way to refuse some requests. */
    public void hangUp(String reason) {
        connection.hangUp(reason);
        respondNothing();
    }

    /** For a frame that is a SASL token and no request. */
    byte[] takeBare() {
        byte[] token = ByteBufUtil.getBytes(frame);
        release();
        return token;
    }

    void respondBare(byte[] token) {
        end(List.of(Unpooled.copyInt(token.length), Unpooled.wrappedBuffer(token)));
    }

    void unpin() {
        connection.pin(-pinnedBytes);
        pinnedBytes = 0;
    }

    boolean isFetch() {
        return request != null && key == ApiKeys.FETCH.id;
    }

    boolean isProduce() {
        return key == ApiKeys.PRODUCE.id;
    }

    boolean letsNextStart() {
        return letsNextStart;
    }

    boolean isOver() {
        return answer != null;
    }

    List<ByteBuf> answer() {
        return requireNonNull(answer);
    }

    int heldBytes() {
        return heldBytes;
    }

    /** Says why the frame is no request, or returns null. Only a Produce goes on counting towards the budget. */
    @Nullable
    String parse(int maxFields) {
        try {
            ApiKeys api = ApiKeys.forId(key);
            boolean known = version >= api.oldestVersion() && version <= api.latestVersion(false);
            if (api == ApiKeys.API_VERSIONS && !known) {
                request = new ApiVersionsRequest(new ApiVersionsRequestData(), (short) 0, version);
            } else if (known) {
                CountedBytes bytes = new CountedBytes(frame.nioBuffer(), maxFields);
                clientId = requireNonNullElse(
                        new RequestHeaderData(bytes, api.requestHeaderVersion(version)).clientId(), "");
                request = AbstractRequest.parseRequest(api, version, bytes).request;
                pinnedBytes = (long) HEAP_BYTES_PER_FIELD * bytes.fields() + (isProduce() ? 0 : heldBytes);
                connection.pin(pinnedBytes);
            } else {
                return "Braid does not speak version " + version + " of " + api.name + ".";
            }
        } catch (MalformedException e) {
            return e.getMessage();
        } catch (RuntimeException e) {
            // The library's message may repeat what was sent, and that may be a password.
            return "Its request cannot be read, or lists more than a request may. Is it set to use another protocol?";
        }
        if (!isProduce()) {
            release();
        }
        return null;
    }

    void release() {
        int bytes = heldBytes;
        heldBytes = 0;
        dropFrame();
        connection.giveBack(bytes);
    }

    private void dropFrame() {
        frame.release();
        frame = Unpooled.EMPTY_BUFFER;
    }

    private void end(List<ByteBuf> parts) {
        Invariants.check(answer == null, "a call ends once");
        answer = parts;
        connection.advance();
    }
}
