package io.braid.internal.protocol.wire;

import io.braid.internal.protocol.Invariants;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Checksummed, tagged sections, of which indexes, checkpoints and snapshots are made. A later release can add a section
 * that earlier ones skip, or a mandatory one that makes them refuse the whole.
 *
 * <pre>
 *  0  int32   CRC32C of the section's other bytes
 *  4  int32   length of the body
 *  8  uint16  tag
 * 10  uint16  flags: 1 for mandatory
 * 12          body
 * </pre>
 */
public final class Sections {
    public static final int HEADER_BYTES = 12;

    private static final int LENGTH = 4;
    private static final int TAG = 8;
    private static final int FLAGS = 10;
    private static final int MANDATORY = 1;

    /** The body is a view that lives as long as the buffer it was read from. */
    public record Section(int tag, boolean mandatory, ByteBuf body) {}

    private Sections() {}

    /** Appends a section with the readable bytes of {@code body}, which is neither moved nor released. */
    public static void write(ByteBuf out, int tag, boolean mandatory, ByteBuf body) {
        Invariants.check(tag == (tag & 0xFFFF), "a section's tag has 16 bits");
        int start = out.writerIndex();
        int length = body.readableBytes();
        out.writeInt(0).writeInt(length).writeShort(tag).writeShort(mandatory ? MANDATORY : 0);
        out.writeBytes(body, body.readerIndex(), length);
        out.setInt(start, checksum(out, start, length));
    }

    /**
     * Reads all of {@code in} and returns the sections with known tags, in order. A tag may occur many times. Throws
     * {@link MalformedException} when a section is damaged, or mandatory and unknown.
     */
    public static List<Section> read(ByteBuf in, int... knownTags) {
        return known(readAll(in), knownTags);
    }

    /** The first half of {@link #read}, which throws only on damage. */
    public static List<Section> readAll(ByteBuf in) {
        List<Section> sections = new ArrayList<>();
        while (in.isReadable()) {
            int start = in.readerIndex();
            int length = in.isReadable(HEADER_BYTES) ? in.getInt(start + LENGTH) : -1;
            if (length < 0 || length > in.readableBytes() - HEADER_BYTES) {
                throw new MalformedException("a section is cut off");
            }
            if (checksum(in, start, length) != in.getInt(start)) {
                throw new MalformedException("a section's checksum does not match");
            }
            boolean mandatory = (in.getShort(start + FLAGS) & MANDATORY) != 0;
            sections.add(new Section(
                    in.getUnsignedShort(start + TAG),
                    mandatory,
                    in.skipBytes(HEADER_BYTES).readSlice(length)));
        }
        return sections;
    }

    /** The second half of {@link #read}, which throws only on a mandatory section of a later release. */
    public static List<Section> known(List<Section> sections, int... knownTags) {
        List<Section> known = new ArrayList<>();
        for (Section section : sections) {
            if (Arrays.stream(knownTags).anyMatch(tag -> tag == section.tag())) {
                known.add(section);
            } else if (section.mandatory()) {
                throw new MalformedException(
                        "it has a mandatory section with tag " + section.tag() + ", which only a later release reads");
            }
        }
        return known;
    }

    /** The body of the one section with {@code tag}. Throws {@link MalformedException} unless there is exactly one. */
    public static ByteBuf only(List<Section> sections, int tag) {
        List<Section> found =
                sections.stream().filter(section -> section.tag() == tag).toList();
        if (found.size() != 1) {
            throw new MalformedException("it has " + found.size() + " sections with tag " + tag + " instead of one");
        }
        return found.get(0).body();
    }

    private static int checksum(ByteBuf buffer, int section, int bodyLength) {
        return new EntryChecksum().of(buffer, section + LENGTH, HEADER_BYTES - LENGTH + bodyLength);
    }
}
