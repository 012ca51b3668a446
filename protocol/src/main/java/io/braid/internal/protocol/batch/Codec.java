package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.wire.MalformedException;

/** How a batch's records are compressed. */
public enum Codec {
    NONE(0),
    LZ4(3),
    ZSTD(4);

    static final int ATTRIBUTE_MASK = 7;

    private final int id;

    Codec(int id) {
        this.id = id;
    }

    /** The codec that a batch's attributes name. Throws {@link MalformedException} when it is none of these. */
    public static Codec of(int attributes) {
        int id = attributes & ATTRIBUTE_MASK;
        return switch (id) {
            case 0 -> NONE;
            case 1 -> throw unsupported("gzip");
            case 2 -> throw unsupported("snappy");
            case 3 -> LZ4;
            case 4 -> ZSTD;
            default -> throw unsupported("codec " + id);
        };
    }

    /** The lowest three bits of a batch's attributes. */
    public int id() {
        return id;
    }

    private static MalformedException unsupported(String name) {
        return new MalformedException(
                "its records are compressed with " + name + ", which Braid does not read; use lz4, zstd or none");
    }
}
