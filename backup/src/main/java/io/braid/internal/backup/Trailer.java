package io.braid.internal.backup;

import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What follows the entries of a sealed replica: the {@link IndexPages}, {@link Sections}, and a footer of the index's
 * int32 row count, the entries' int32 length and the magic {@code BRAIDEND}. One section is a summary:
 *
 * <pre>
 *  0  int64  segment id                     20  int32  length of the entries
 *  8  int64  predecessor's id               24  int32  CRC32C of the entries' checksums
 * 16  int32  predecessor's sealed length    28  int32  rows in the index
 * </pre>
 */
record Trailer(Summary summary, ByteBuf pages) {
    private static final int SUMMARY_TAG = 1;
    private static final int SUMMARY_BYTES = 32;
    private static final int FOOTER_BYTES = 16;
    private static final int END_BYTES = Sections.HEADER_BYTES + SUMMARY_BYTES + FOOTER_BYTES;
    private static final long MAGIC = 0x4252_4149_4445_4E44L;
    private static final int MAX_SECTION_BYTES = 64 << 20;

    record Summary(SegmentStart start, int length, int checksumOfChecksums, int rows) {}

    /** Both are negative when there is none. */
    private record Footer(int rows, int length) {
        static Footer read(DiskFile file) throws IOException {
            long position = Math.max(0, file.size() - FOOTER_BYTES);
            ByteBuf bytes = Ranges.read(file, position, FOOTER_BYTES, Unpooled.buffer(FOOTER_BYTES));
            return bytes.isReadable(FOOTER_BYTES) && bytes.getLong(2 * Integer.BYTES) == MAGIC
                    ? new Footer(bytes.readInt(), bytes.readInt())
                    : new Footer(-1, -1);
        }
    }

    /** For the first {@code length} bytes of what {@code index} has. */
    static Trailer of(SegmentStart start, OpenIndex index, int length) {
        OpenIndex.Order order = index.order(length);
        return new Trailer(
                new Summary(start, length, index.checksumOfChecksums(length), order.size()), IndexPages.encode(order));
    }

    /** The entries' length as the footer has it, or a negative number when there is no footer. */
    static int statedLength(DiskFile file) throws IOException {
        return Footer.read(file).length;
    }

    /** Reads no page. Throws {@link MalformedException} when the footer or a section is damaged. */
    static Summary readSummary(DiskFile file, ReplicaId id) throws IOException {
        Footer footer = Footer.read(file);
        if (footer.length < 0 || footer.rows < 0 || footer.rows > OpenIndex.MAX_ENTRIES) {
            throw new MalformedException("its footer is missing or wrong");
        }
        long position = (long) FileHeader.BYTES + footer.length + IndexPages.bytes(footer.rows);
        long sectionBytes = file.size() - FOOTER_BYTES - position;
        if (sectionBytes < 0 || sectionBytes > MAX_SECTION_BYTES) {
            throw new MalformedException("its footer is missing or wrong");
        }
        ByteBuf bytes = Ranges.read(file, position, (int) sectionBytes, Unpooled.buffer((int) sectionBytes));
        ByteBuf body =
                Sections.only(UnknownFormatException.sections(id.fileName(true), bytes, SUMMARY_TAG), SUMMARY_TAG);
        if (!body.isReadable(SUMMARY_BYTES)) {
            throw new MalformedException("a section has the wrong length");
        }
        SegmentStart start = new SegmentStart(body.readLong(), body.readLong(), body.readInt());
        Summary summary = new Summary(start, body.readInt(), body.readInt(), body.readInt());
        if (start.segmentId() != id.segmentId() || !footer.equals(new Footer(summary.rows, summary.length))) {
            throw new MalformedException("its summary is of another segment or length");
        }
        return summary;
    }

    int rows() {
        return summary.rows;
    }

    /** Of the whole sealed file. */
    long fileBytes() {
        return position() + pages.readableBytes() + END_BYTES;
    }

    /** Says why the file's trailer is not this one, or returns null. */
    @Nullable
    String faultOf(DiskFile file, ReplicaId id) throws IOException {
        try {
            if (!readSummary(file, id).equals(summary)) {
                return "it does not describe these entries";
            }
        } catch (MalformedException e) {
            return e.getMessage();
        }
        ByteBuf stored = Unpooled.wrappedBuffer(new byte[pages.readableBytes()]).clear();
        return Ranges.read(file, position(), stored.capacity(), stored).equals(pages)
                ? null
                : "a page of its index is damaged";
    }

    /** Cuts the file after its entries, and appends this. Until it is renamed, the file is still a valid open one. */
    void write(DiskFile file) throws IOException {
        SegmentStart start = summary.start;
        ByteBuf body = Unpooled.buffer(SUMMARY_BYTES);
        body.writeLong(start.segmentId()).writeLong(start.predecessorId()).writeInt(start.predecessorLength());
        body.writeInt(summary.length).writeInt(summary.checksumOfChecksums).writeInt(summary.rows);
        ByteBuf end = Unpooled.buffer(END_BYTES);
        Sections.write(end, SUMMARY_TAG, true, body);
        end.writeInt(summary.rows).writeInt(summary.length).writeLong(MAGIC);
        file.truncate(position());
        file.write(position(), pages.nioBuffer(), end.nioBuffer());
    }

    private long position() {
        return (long) FileHeader.BYTES + summary.length;
    }
}
