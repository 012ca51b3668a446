package io.braid.internal.bench.hostile;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Frames;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Braid's own protocol. */
public final class NativeDialect implements Dialect {
    private static final int UNKNOWN_TYPE = 9999;
    private static final int KIND = 4;
    private static final int MESSAGE = 6;
    private static final byte[] NOTHING = {};

    private final Address address;
    private final int logId;
    private final long laneId;

    /** Asks the node where the stream's first lane is. */
    public NativeDialect(Address address, String stream) throws IOException {
        this.address = address;
        try (Line line = Line.greeted(this)) {
            line.send(frame(new LookupStreams(List.of(stream)), NOTHING));
            LookupStreams.StreamRoute route = Wire.read(message(line.answer()), LookupStreams.Result.class)
                    .streams()
                    .get(0);
            logId = route.logIds()[0];
            laneId = LaneId.of(route.stream().streamId(), 0);
        }
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public byte[] greeting() {
        return ByteBufUtil.getBytes(Unpooled.copiedBuffer("BRAID\0", StandardCharsets.US_ASCII)
                .writeShort(Frames.VERSION)
                .writeBytes(frame(0, encode(new Hello(false, "", Hello.ANY_NODE)))));
    }

    @Override
    public int preambleBytes() {
        return Long.BYTES;
    }

    @Override
    public byte[] produce(byte[] batch) {
        int length = Chunk.ENVELOPE_BYTES + batch.length;
        ByteBuf chunk = Unpooled.buffer(length).writeZero(Chunk.ENVELOPE_BYTES).writeBytes(batch);
        Chunk.address(chunk, 0, length, laneId, 0, Chunk.NO_TRANSACTION);
        new EntryChecksum().seal(chunk, 0);
        return frame(new Produce(List.of(new Produce.Section(logId, 1, length))), ByteBufUtil.getBytes(chunk));
    }

    @Override
    public List<byte[]> refusable() {
        return List.of(
                frame(UNKNOWN_TYPE, Unpooled.copyInt(0)),
                frame(new Fence(logId, Integer.MAX_VALUE, new long[0]), NOTHING),
                frame(new Produce(List.of(new Produce.Section(logId, 3, 200))), new byte[200]),
                frame(new Fetch(logId, 1, 0, new long[] {laneId}, new long[0], -1, -1), NOTHING),
                produce(BadBatches.withWrongChecksum()),
                produce(BadBatches.withWrongCount()));
    }

    @Override
    public List<byte[]> unreadable() {
        int lookup = MessageType.LOOKUP_STREAMS.code();
        return List.of(
                frame(lookup, Unpooled.copyInt(100, 1)),
                frame(lookup, Unpooled.copyInt(4, Integer.MAX_VALUE)),
                frame(lookup, Unpooled.copyInt(8, 1, -5)),
                frame(MessageType.FETCH.code(), Unpooled.copyInt(-1, -1)),
                frame(MessageType.PRODUCE.code(), Unpooled.copyInt(8, 1, 1000)));
    }

    /** Its message is as long as one may be, so that its items are looked at. */
    @Override
    public byte[] absurd() {
        ByteBuf body = Unpooled.buffer(HUGE_BYTES)
                .writeInt(Limits.MAX_MESSAGE_BYTES)
                .writeInt(Limits.MAX_MESSAGE_BYTES / Integer.BYTES - 2);
        return frame(MessageType.LOOKUP_STREAMS.code(), body.writeZero(body.writableBytes()));
    }

    @Override
    public byte[] fetch(long sessionId, long offset) {
        return frame(
                new Fetch(
                        logId,
                        sessionId,
                        0,
                        new long[] {laneId},
                        new long[] {offset},
                        Limits.MAX_READ_BYTES,
                        Limits.MAX_FETCH_WAIT_MILLIS),
                NOTHING);
    }

    @Override
    public byte[] listing() {
        return frame(new ListStreams("", "", Limits.MAX_NAMES_PER_REQUEST), NOTHING);
    }

    @Override
    public String refusal(ByteBuffer answer) {
        if (answer.getShort(KIND) != 0) {
            return Wire.read(message(answer), Failure.class).message();
        }
        return Wire.read(message(answer), Produce.Result.class).refusals().stream()
                .map(refusal -> refusal.failure().message())
                .findFirst()
                .orElse("");
    }

    private static ByteBuf message(ByteBuffer answer) {
        return Unpooled.wrappedBuffer(answer).skipBytes(MESSAGE);
    }

    private static ByteBuf encode(Object message) {
        ByteBuf bytes = Unpooled.buffer();
        Wire.write(bytes, message);
        return bytes;
    }

    private static byte[] frame(Request<?> request, byte[] payload) {
        return frame(MessageType.of(request).code(), encode(request).writeBytes(payload));
    }

    private static byte[] frame(int kind, ByteBuf body) {
        int length = MESSAGE + body.readableBytes();
        return ByteBuffer.allocate(Integer.BYTES + length)
                .putInt(length)
                .putInt(kind == 0 ? 0 : 1)
                .putShort((short) kind)
                .put(body.nioBuffer())
                .array();
    }
}
