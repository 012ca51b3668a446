package io.braid.internal.cli.object;

import io.braid.internal.protocol.Units;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;

/** The length and checksum of the parts that have passed. One thread adds, and any may ask for the progress. */
final class Tally {
    private final MessageDigest digest;
    private final AtomicLong length = new AtomicLong();

    Tally() {
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256.", e);
        }
    }

    /** Leaves the position of {@code part} where it is. */
    void add(ByteBuffer part) {
        length.addAndGet(part.remaining());
        digest.update(part.duplicate());
    }

    Manifest finish() {
        return new Manifest(length.get(), HexFormat.of().formatHex(digest.digest()));
    }

    /** {@code total} is 0 when it is not known. The line is padded to cover a longer one before it. */
    String progress(long total) {
        long done = length.get();
        String share = total == 0 ? "" : " of " + Units.formatBytes(total) + " (" + 100 * done / total + "%)";
        return "%-32s".formatted(Units.formatBytes(done) + share);
    }
}
