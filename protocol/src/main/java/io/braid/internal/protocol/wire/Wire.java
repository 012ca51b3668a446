package io.braid.internal.protocol.wire;

import io.netty.buffer.ByteBuf;

/**
 * Writes and reads records, each as an int32 length and then its components in order.
 *
 * <p>A record may gain components at its end: an older reader skips them, and a newer reader takes those that are
 * missing as zero or empty. Nothing else about a released record may change, the order of an enum's constants included.
 */
public final class Wire {
    private static final ClassValue<RecordCodec> CODECS = new ClassValue<>() {
        @Override
        protected RecordCodec computeValue(Class<?> type) {
            return new RecordCodec(type);
        }
    };

    private Wire() {}

    public static void write(ByteBuf out, Object record) {
        CODECS.get(record.getClass()).write(out, record);
    }

    /** Throws {@link MalformedException}, and allocates no more than a small multiple of the bytes present. */
    public static <T> T read(ByteBuf in, Class<T> type) {
        return read(in, type, Integer.MAX_VALUE);
    }

    /** For a record from a client, whose lists may have {@code maxItems} together. */
    public static <T> T read(ByteBuf in, Class<T> type, int maxItems) {
        try {
            return type.cast(CODECS.get(type).read(in, new Allowance(maxItems)));
        } catch (IndexOutOfBoundsException e) {
            throw new MalformedException("a " + type.getSimpleName() + " is cut off");
        }
    }

    /** The record's layout as text, so that a test can pin it. */
    public static String describe(Class<?> type) {
        return CODECS.get(type).describe();
    }

    static Codec codec(Class<?> type) {
        return CODECS.get(type);
    }
}
