package io.braid.internal.bench.hostile;

import io.braid.internal.protocol.runtime.Address;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;

/** Kafka's protocol, in versions that have no tagged fields. It is written by hand: Kafka's classes check too much. */
public final class KafkaDialect implements Dialect {
    private static final short PRODUCE_VERSION = 8;
    private static final int FETCH_VERSION = 4;
    private static final int METADATA_VERSION = 1;
    private static final int UNKNOWN = 9999;
    private static final int NULL = -1;

    private final Address address;
    private final byte[] topic;

    public KafkaDialect(Address address, String topic) {
        this.address = address;
        this.topic = topic.getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public byte[] greeting() {
        return new byte[0];
    }

    @Override
    public int preambleBytes() {
        return 0;
    }

    @Override
    public byte[] produce(byte[] batch) {
        ByteBuf idAcksAndTimeout =
                Unpooled.buffer().writeShort(NULL).writeShort(-1).writeInt(30_000);
        return frame(
                ApiKeys.PRODUCE.id,
                PRODUCE_VERSION,
                withPartition(idAcksAndTimeout).writeInt(batch.length).writeBytes(batch));
    }

    @Override
    public List<byte[]> refusable() {
        return List.of(
                produce(new byte[10]),
                produce(new byte[200]),
                produce(BadBatches.withWrongChecksum()),
                produce(BadBatches.withWrongCount()));
    }

    @Override
    public List<byte[]> unreadable() {
        return List.of(
                frame(UNKNOWN, 0, Unpooled.copyInt(0)),
                frame(ApiKeys.METADATA.id, UNKNOWN, Unpooled.copyInt(0)),
                frame(ApiKeys.METADATA.id, METADATA_VERSION, Unpooled.copyInt(Integer.MAX_VALUE)),
                frame(ApiKeys.FETCH.id, FETCH_VERSION, Unpooled.copyInt(NULL, 0)),
                frame(ApiKeys.PRODUCE.id, PRODUCE_VERSION, Unpooled.copyInt(NULL, 0, 1, Integer.MAX_VALUE)));
    }

    @Override
    public byte[] absurd() {
        ByteBuf names = Unpooled.buffer(HUGE_BYTES).writeInt((HUGE_BYTES - Integer.BYTES) / Short.BYTES);
        return frame(ApiKeys.METADATA.id, METADATA_VERSION, names.writeZero(names.writableBytes()));
    }

    @Override
    public byte[] fetch(long sessionId, long offset) {
        ByteBuf replicaWaitLeastMostAndIsolation = Unpooled.buffer()
                .writeInt(NULL)
                .writeInt(10_000)
                .writeInt(1)
                .writeInt(HUGE_BYTES)
                .writeByte(0);
        return frame(
                ApiKeys.FETCH.id,
                FETCH_VERSION,
                withPartition(replicaWaitLeastMostAndIsolation)
                        .writeLong(offset)
                        .writeInt(HUGE_BYTES));
    }

    @Override
    public byte[] listing() {
        return frame(ApiKeys.METADATA.id, METADATA_VERSION, Unpooled.copyInt(NULL));
    }

    @Override
    public String refusal(ByteBuffer answer) {
        ProduceResponseData.PartitionProduceResponse partition = new ProduceResponseData(
                        new ByteBufferAccessor(answer.position(Integer.BYTES)), PRODUCE_VERSION)
                .responses()
                .iterator()
                .next()
                .partitionResponses()
                .get(0);
        return partition.errorCode() == 0 ? "" : Errors.forCode(partition.errorCode()) + " " + partition.errorMessage();
    }

    /** Appends a list of the one topic, as far as the number of its one partition. */
    private ByteBuf withPartition(ByteBuf body) {
        return body.writeInt(1)
                .writeShort(topic.length)
                .writeBytes(topic)
                .writeInt(1)
                .writeInt(0);
    }

    private static byte[] frame(int key, int version, ByteBuf body) {
        ByteBuf frame = Unpooled.buffer().writeInt(0).writeShort(key).writeShort(version);
        frame.writeInt(1).writeShort(NULL).writeBytes(body);
        return ByteBufUtil.getBytes(frame.setInt(0, frame.readableBytes() - Integer.BYTES));
    }
}
