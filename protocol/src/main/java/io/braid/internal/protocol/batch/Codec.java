package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.wire.MalformedException;

/** How a batch's records are compressed. Braid's own producers write neither gzip nor snappy. */
public enum Codec {
    NONE(0),
    GZIP(1),
    SNAPPY(2),
    LZ4(3),
    ZSTD(4);

    public static final int ATTRIBUTE_MASK = 7;

    private final int id;

    Codec(int id) {
        this.id = id;
    }

    /** The codec that a batch's attributes name. Throws {@link MalformedException} when it is none of these. */
    public static Codec of(int attributes) {
        int id = attributes & ATTRIBUTE_MASK;
        return switch (id) {
            case 0 -> NONE;
            case 1 -> GZIP;
            case 2 -> SNAPPY;
            case 3 -> LZ4;
            case 4 -> ZSTD;
            default -> throw new MalformedException("its records are compressed with the unknown codec " + id);
        };
    }

    /** The lowest three bits of a batch's attributes. */
    public int id() {
        return id;
    }
}
