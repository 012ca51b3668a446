package io.braid.internal.backup;

import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.List;

/**
 * What follows the entries of a sealed replica: {@link Sections}, then a footer of the entries' int32 length and the
 * magic {@code BRAIDEND}. One section is the {@link SealedIndex}, and the other a summary:
 *
 * <pre>
 *  0  int64  segment id                     20  int32  length of the entries
 *  8  int64  predecessor's id               24  int32  CRC32C of the entries' checksums
 * 16  int32  predecessor's sealed length
 * </pre>
 */
record Trailer(SegmentStart start, int length, int checksumOfChecksums, SealedIndex index) {
    private static final int SUMMARY_TAG = 1;
    private static final int INDEX_TAG = 2;
    private static final int SUMMARY_BYTES = 28;
    private static final int FOOTER_BYTES = 12;
    private static final long MAGIC = 0x4252_4149_4445_4E44L;
    private static final int MAX_BYTES = 2 * OpenIndex.MAX_ENTRIES * SealedIndex.ROW_BYTES;

    /** For the first {@code length} bytes of what {@code index} has. */
    static Trailer of(SegmentStart start, OpenIndex index, int length) {
        return new Trailer(start, length, index.checksumOfChecksums(length), index.seal(length));
    }

    /** The entries' length as the footer has it, or a negative number when there is no footer. */
    static int statedLength(DiskFile file) throws IOException {
        long footerPosition = Math.max(0, file.size() - FOOTER_BYTES);
        ByteBuf footer = Ranges.read(file, footerPosition, FOOTER_BYTES, Unpooled.buffer(FOOTER_BYTES));
        return footer.isReadable(FOOTER_BYTES) && footer.getLong(Integer.BYTES) == MAGIC ? footer.getInt(0) : -1;
    }

    /** Throws {@link MalformedException} when the trailer is damaged. */
    static Trailer read(DiskFile file, ReplicaId id) throws IOException {
        long footerPosition = file.size() - FOOTER_BYTES;
        int length = statedLength(file);
        long sectionBytes = footerPosition - FileHeader.BYTES - length;
        if (length < 0 || sectionBytes < 0 || sectionBytes > MAX_BYTES) {
            throw new MalformedException("its footer is missing or wrong");
        }
        ByteBuf bytes = Unpooled.wrappedBuffer(new byte[(int) sectionBytes]).clear();
        Ranges.read(file, footerPosition - sectionBytes, bytes.capacity(), bytes);
        List<Sections.Section> sections =
                UnknownFormatException.sections(id.fileName(true), bytes, SUMMARY_TAG, INDEX_TAG);
        ByteBuf summary = Sections.only(sections, SUMMARY_TAG);
        ByteBuf rows = Sections.only(sections, INDEX_TAG);
        if (!summary.isReadable(SUMMARY_BYTES) || rows.readableBytes() % SealedIndex.ROW_BYTES != 0) {
            throw new MalformedException("a section has the wrong length");
        }
        SegmentStart start = new SegmentStart(summary.readLong(), summary.readLong(), summary.readInt());
        if (start.segmentId() != id.segmentId() || summary.readInt() != length) {
            throw new MalformedException("its summary is of another segment or length");
        }
        return new Trailer(
                start,
                length,
                summary.readInt(),
                new SealedIndex(rows.nioBuffer().slice()));
    }

    boolean matches(Trailer other) {
        return start.equals(other.start)
                && length == other.length
                && checksumOfChecksums == other.checksumOfChecksums
                && index.encoded().equals(other.index.encoded());
    }

    /** Cuts the file after its entries, and appends this. Until it is renamed, the file is still a valid open one. */
    void write(DiskFile file) throws IOException {
        ByteBuf summary = Unpooled.buffer(SUMMARY_BYTES);
        summary.writeLong(start.segmentId()).writeLong(start.predecessorId()).writeInt(start.predecessorLength());
        summary.writeInt(length).writeInt(checksumOfChecksums);
        ByteBuf bytes = Unpooled.buffer(2 * Sections.HEADER_BYTES + SUMMARY_BYTES + index.bytes() + FOOTER_BYTES);
        Sections.write(bytes, SUMMARY_TAG, true, summary);
        Sections.write(bytes, INDEX_TAG, true, index.encoded());
        bytes.writeInt(length).writeLong(MAGIC);
        long end = (long) FileHeader.BYTES + length;
        file.truncate(end);
        file.write(end, bytes.nioBuffer());
    }
}
