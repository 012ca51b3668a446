package io.braid.internal.protocol.fuzz;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;

/** Makes checksums right, as far as the lengths lead, so that changed bytes reach what lies behind them. */
public final class Checksums {
    private Checksums() {}

    /** Of the entries from {@code first} on, and the sections in those that hold state. Returns where they end. */
    public static int repairEntries(ByteBuf bytes, int first) {
        EntryChecksum checksum = new EntryChecksum();
        int entry = first;
        for (; isWhole(bytes, entry); entry += Entry.length(bytes, entry)) {
            if (Entry.type(bytes, entry) == Entry.CHUNK) {
                int batchBytes = Entry.length(bytes, entry) - Entry.headerLength(bytes, entry);
                bytes.setInt(Chunk.batch(bytes, entry) + Batch.LENGTH, batchBytes - Batch.LEADER_EPOCH);
                checksum.sealBatch(bytes, entry);
            } else if (Entry.type(bytes, entry) != Entry.SEGMENT_START && Entry.type(bytes, entry) != Entry.POINTER) {
                repairSections(Entry.body(bytes, entry), 0);
            }
            checksum.seal(bytes, entry);
        }
        return entry;
    }

    public static void repairSections(ByteBuf bytes, int first) {
        EntryChecksum checksum = new EntryChecksum();
        for (int section = first; bytes.writerIndex() - section >= Sections.HEADER_BYTES; ) {
            int bodyBytes = bytes.getInt(section + Integer.BYTES);
            if (bodyBytes < 0 || bodyBytes > bytes.writerIndex() - section - Sections.HEADER_BYTES) {
                return;
            }
            int length = Sections.HEADER_BYTES + bodyBytes;
            bytes.setInt(section, checksum.of(bytes, section + Integer.BYTES, length - Integer.BYTES));
            section += length;
        }
    }

    private static boolean isWhole(ByteBuf bytes, int entry) {
        if (bytes.writerIndex() - entry < Entry.HEADER_BYTES) {
            return false;
        }
        int headerLength = Entry.headerLength(bytes, entry);
        int leastBytes = headerLength + (Entry.type(bytes, entry) == Entry.CHUNK ? Batch.HEADER_BYTES : 0);
        int length = Entry.length(bytes, entry);
        return headerLength >= Entry.HEADER_BYTES && length >= leastBytes && length <= bytes.writerIndex() - entry;
    }
}
