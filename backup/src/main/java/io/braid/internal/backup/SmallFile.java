package io.braid.internal.backup;

import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;

/** A file that is read and replaced whole: a {@link FileHeader} and one section. */
record SmallFile(Disk disk, String name, FileHeader header) {
    private static final int TAG = 1;
    private static final int MAX_BYTES = 64 << 10;

    /** Returns the section's body. Throws {@link MalformedException} when the file is damaged. */
    ByteBuf read() throws IOException {
        try (DiskFile file = disk.open(name)) {
            if (!header.check(file, name)) {
                throw new MalformedException("its header is not intact");
            }
            int length = (int) Math.min(file.size(), MAX_BYTES);
            ByteBuf bytes = Ranges.read(file, FileHeader.BYTES, length, Unpooled.buffer(length));
            return Sections.only(UnknownFormatException.sections(name, bytes, TAG), TAG);
        }
    }

    /** In one step, durably. */
    void write(ByteBuf body) throws IOException {
        ByteBuf bytes = header.encode();
        Sections.write(bytes, TAG, true, body);
        Drafts.replace(disk, name, file -> file.write(0, bytes.nioBuffer()));
    }
}
