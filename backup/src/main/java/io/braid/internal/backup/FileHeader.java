package io.braid.internal.backup;

import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * The start of every file. Later versions keep this layout, so that damage is never taken for a new version.
 *
 * <pre>
 *  0  8 bytes  magic, in ASCII
 *  8  int32    version
 * 12  int32    CRC32C of the bytes before it
 * </pre>
 */
enum FileHeader {
    REPLICA("BRAIDREP"),
    FENCE("BRAIDFEN"),
    MARKER("BRAIDRUN");

    static final int BYTES = 16;

    private static final int CURRENT_VERSION = 1;
    private static final int VERSION = 8;
    private static final int CHECKSUM = 12;

    private final String magic;

    FileHeader(String magic) {
        this.magic = magic;
    }

    ByteBuf encode() {
        ByteBuf header = Unpooled.buffer(BYTES).writeBytes(magic.getBytes(StandardCharsets.US_ASCII));
        header.writeInt(CURRENT_VERSION);
        return header.writeInt(new EntryChecksum().of(header, 0, CHECKSUM));
    }

    /** Returns whether the header is intact. Refuses one that is, but is of another format. */
    boolean check(DiskFile file, String name) throws IOException {
        ByteBuf header = Ranges.read(file, 0, BYTES, Unpooled.buffer(BYTES));
        boolean intact = header.readableBytes() == BYTES
                && header.getInt(CHECKSUM) == new EntryChecksum().of(header, 0, CHECKSUM);
        if (intact && !header.equals(encode())) {
            throw new UnknownFormatException(
                    name, "it has format version " + header.getInt(VERSION) + ", not " + CURRENT_VERSION);
        }
        return intact;
    }
}
