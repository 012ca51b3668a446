package io.braid.internal.cli.demo;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Sums up a sequence of values, so that two can be compared without being kept. Order and boundaries count. */
final class Fingerprint {
    private final CRC32C content = new CRC32C();
    private long boundaries;
    private long records;
    private long bytes;

    /** Leaves the position of {@code value} where it is. */
    void add(ByteBuffer value) {
        int start = value.position();
        records++;
        bytes += value.remaining();
        boundaries = 31 * boundaries + value.remaining();
        content.update(value);
        value.position(start);
    }

    long records() {
        return records;
    }

    long bytes() {
        return bytes;
    }

    boolean matches(Fingerprint other) {
        return records == other.records
                && boundaries == other.boundaries
                && content.getValue() == other.content.getValue();
    }
}
