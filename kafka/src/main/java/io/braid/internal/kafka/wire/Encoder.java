package io.braid.internal.kafka.wire;

import io.braid.internal.broker.core.Gather;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.Writable;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.jspecify.annotations.Nullable;

/** Lets Kafka's message classes write to Netty's buffers, and passes large {@link Batches} on without a copy. */
public final class Encoder implements Writable {
    private final ByteBuf fields;
    private @Nullable Gather parts;
    private int gatheredBytes;

    /** Appends to {@code fields}, which suits all messages but those with {@link Batches}. */
    public Encoder(ByteBuf fields) {
        this.fields = fields;
    }

    public static ByteBuf encode(Message message, short version, ByteBufAllocator allocator) {
        ObjectSerializationCache strings = new ObjectSerializationCache();
        MessageSizeAccumulator size = new MessageSizeAccumulator();
        message.addSize(size, strings, version);
        Encoder encoder = new Encoder(allocator.ioBuffer(size.sizeExcludingZeroCopy()));
        try {
            message.write(encoder, strings, version);
            return encoder.parts == null
                    ? encoder.fields.retain()
                    : encoder.gather().share();
        } finally {
            encoder.fields.release();
        }
    }

    public void write(Message message, short version) {
        ObjectSerializationCache strings = new ObjectSerializationCache();
        fields.ensureWritable(message.size(strings, version));
        message.write(this, strings, version);
    }

    @Override
    public void writeRecords(BaseRecords records) {
        if (records.sizeInBytes() > 0) {
            ((Batches) records).addTo(gather());
        }
    }

    @Override
    public void writeByte(byte value) {
        fields.writeByte(value);
    }

    @Override
    public void writeShort(short value) {
        fields.writeShort(value);
    }

    @Override
    public void writeInt(int value) {
        fields.writeInt(value);
    }

    @Override
    public void writeLong(long value) {
        fields.writeLong(value);
    }

    @Override
    public void writeDouble(double value) {
        fields.writeDouble(value);
    }

    @Override
    public void writeByteArray(byte[] bytes) {
        fields.writeBytes(bytes);
    }

    @Override
    public void writeByteBuffer(ByteBuffer bytes) {
        fields.writeBytes(bytes.duplicate());
    }

    @Override
    public void writeUnsignedVarint(int value) {
        writeUnsigned(Integer.toUnsignedLong(value));
    }

    @Override
    public void writeVarint(int value) {
        writeVarlong(value);
    }

    @Override
    public void writeVarlong(long value) {
        writeUnsigned((value << 1) ^ (value >> 63));
    }

    private void writeUnsigned(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            fields.writeByte((int) rest | 0x80);
        }
        fields.writeByte((int) rest);
    }

    /** The parts so far, with the fields that have been written since the last. */
    private Gather gather() {
        if (parts == null) {
            parts = new Gather(fields.alloc());
        }
        parts.add(fields, gatheredBytes, fields.writerIndex() - gatheredBytes);
        gatheredBytes = fields.writerIndex();
        return parts;
    }
}
