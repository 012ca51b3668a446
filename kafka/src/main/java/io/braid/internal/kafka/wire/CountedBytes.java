package io.braid.internal.kafka.wire;

import io.braid.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;

/**
 * A request's bytes, of which only so many fields may be read. Kafka's classes make an object for every few bytes, and
 * size each list by its stated length as long as that many bytes remain.
 */
final class CountedBytes extends ByteBufferAccessor {
    private final int maxFields;
    private int fields;

    CountedBytes(ByteBuffer bytes, int maxFields) {
        super(bytes);
        this.maxFields = maxFields;
    }

    int fields() {
        return fields;
    }

    @Override
    public int remaining() {
        return Math.min(super.remaining(), maxFields - fields);
    }

    @Override
    public byte readByte() {
        count();
        return super.readByte();
    }

    @Override
    public short readShort() {
        count();
        return super.readShort();
    }

    @Override
    public int readInt() {
        count();
        return super.readInt();
    }

    @Override
    public long readLong() {
        count();
        return super.readLong();
    }

    @Override
    public int readUnsignedVarint() {
        count();
        return super.readUnsignedVarint();
    }

    private void count() {
        if (++fields > maxFields) {
            throw new MalformedException("It has more than the " + maxFields + " fields that a request may have.");
        }
    }
}
