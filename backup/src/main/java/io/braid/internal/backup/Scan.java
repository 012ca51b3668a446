package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Verifies and indexes a replica's entries block by block, up to a limit or the first that is not intact. */
final class Scan {
    static final int BLOCK_BYTES = 1 << 20;

    private final ReplicaId id;
    private final int limit;
    private final OpenIndex index = new OpenIndex();
    private final EntryChecksum checksum = new EntryChecksum();
    private @Nullable SegmentStart start;
    private String fault = "it is missing";
    private boolean foreign;

    Scan(ReplicaId id, int limit) {
        this.id = id;
        this.limit = limit;
    }

    int length() {
        return index.length();
    }

    boolean isComplete() {
        return length() == limit;
    }

    OpenIndex index() {
        return index;
    }

    @Nullable
    SegmentStart start() {
        return start;
    }

    /** Whether it met an intact first entry that does not start this segment. */
    boolean isForeign() {
        return foreign;
    }

    /** Why it got no further. */
    String fault() {
        return fault;
    }

    Failure damage() {
        return id.damagedAt(length(), fault);
    }

    /** Takes in the next block of a file, and returns how many bytes that added. */
    int step(DiskFile file, int blockBytes, ByteBufAllocator allocator) throws IOException {
        ByteBuf block = allocator.ioBuffer(0);
        try {
            return take(read(file, blockBytes, block));
        } finally {
            block.release();
        }
    }

    /** Takes in all that a file has. */
    Scan finish(DiskFile file, ByteBufAllocator allocator) throws IOException {
        int addedBytes;
        do {
            addedBytes = step(file, BLOCK_BYTES, allocator);
        } while (addedBytes > 0);
        return this;
    }

    /** Appends to {@code block} what a file has where the next entry belongs. */
    ByteBuf read(DiskFile file, int blockBytes, ByteBuf block) throws IOException {
        return Ranges.readEntries(file, length(), Math.min(blockBytes, limit - length()), block);
    }

    /** Takes in the intact entries at the start of {@code block}, and returns their length. */
    int take(ByteBuf block) {
        ByteBuf counting = block.slice(block.readerIndex(), Math.min(block.readableBytes(), limit - length()));
        Entries entries = Entries.verify(counting, checksum);
        if (entries.count() == 0) {
            fault = Objects.requireNonNullElse(entries.fault(), "it is missing");
            return 0;
        }
        if (start == null) {
            start = entries.startOf(id.segmentId());
            if (start == null) {
                foreign = true;
                fault = "it does not start this segment";
                return 0;
            }
        }
        index.append(entries, 0);
        return entries.bytes();
    }

    /** For the entries so far, of which there must be some. */
    Trailer trailer() {
        return Trailer.of(requireNonNull(start), index, length());
    }

    /** Says what keeps the scanned file from being a flawless sealed replica of the limit's length, or returns null. */
    @Nullable
    Failure sealedDamage(DiskFile file) throws IOException {
        if (!isComplete() || start == null) {
            return damage();
        }
        if (!FileHeader.REPLICA.check(file, id.fileName(true))) {
            return id.damagedHeader();
        }
        String trailerFault = trailerFault(file);
        return trailerFault == null
                ? null
                : id.failure(ErrorCode.DAMAGED, "has a bad trailer at position " + length() + ": " + trailerFault);
    }

    /**
     * Whether what follows the entries in an open file cannot have been confirmed: nothing, a write that was cut off,
     * or the trailer of an interrupted seal. A stated length is believed only when a checksum vouches for it.
     */
    boolean endsPlainly(DiskFile file) throws IOException {
        long position = (long) FileHeader.BYTES + length();
        long restBytes = file.size() - position;
        if (restBytes < (start == null ? SegmentStart.BYTES : Entry.HEADER_BYTES)) {
            return true;
        }
        int checkedBytes = Chunk.ENVELOPE_BYTES + Batch.ATTRIBUTES;
        ByteBuf head = Ranges.read(file, position, checkedBytes, Unpooled.buffer(checkedBytes));
        if (Entry.type(head, 0) == Entry.CHUNK
                && Entry.headerLength(head, 0) == Chunk.ENVELOPE_BYTES
                && Entry.length(head, 0) > restBytes) {
            return restBytes < checkedBytes
                    || Entry.checksum(head, 0) == checksum.of(head, Integer.BYTES, checkedBytes - Integer.BYTES);
        }
        return start != null && trailerFault(file) == null;
    }

    /** Says why the file's trailer is not that of the entries so far, or returns null. */
    @Nullable
    String trailerFault(DiskFile file) throws IOException {
        return trailer().faultOf(file, id);
    }
}
