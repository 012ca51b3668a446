package io.braid.internal.coordinator;

import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;

/** Streams rows as sections of a bounded size, so that a snapshot is never in memory as a whole. */
final class Pages {
    private static final int TARGET_BYTES = 256 << 10;
    private static final int MAX_BYTES = 16 << 20;
    private static final int SECTION_LENGTH_OFFSET = 4;

    private Pages() {}

    /** Reads one section. The list is empty when that is an optional one of a later release. */
    static List<Sections.Section> read(InputStream in, int[] knownTags) throws IOException {
        ByteBuf section = Unpooled.buffer().writeBytes(in.readNBytes(Sections.HEADER_BYTES));
        int length = section.isReadable(Sections.HEADER_BYTES) ? section.getInt(SECTION_LENGTH_OFFSET) : -1;
        if (length < 0 || length > MAX_BYTES) {
            throw new MalformedException("a section is cut off");
        }
        return Sections.read(section.writeBytes(in.readNBytes(length)), knownTags);
    }

    /** Gathers consecutive rows with the same tag into mandatory sections. */
    static final class Writer {
        private final OutputStream out;
        private final ByteBuf page = Unpooled.buffer();
        private final ByteBuf section = Unpooled.buffer();
        private int pageTag;
        private long sections;

        Writer(OutputStream out) {
            this.out = out;
        }

        void add(int tag, Object row) throws IOException {
            if (tag != pageTag || page.readableBytes() >= TARGET_BYTES) {
                flush();
                pageTag = tag;
            }
            Wire.write(page, row);
        }

        void addAll(int tag, Collection<?> rows) throws IOException {
            for (Object row : rows) {
                add(tag, row);
            }
        }

        /** Returns how many sections have been written in all. */
        long flush() throws IOException {
            if (page.isReadable()) {
                Sections.write(section.clear(), pageTag, true, page);
                section.readBytes(out, section.readableBytes());
                page.clear();
                sections++;
            }
            return sections;
        }
    }
}
