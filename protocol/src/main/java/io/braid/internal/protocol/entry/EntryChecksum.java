package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Computes and checks the CRC32C of entries. An instance belongs to one thread.
 *
 * <p>An entry's checksum covers all its other bytes. A chunk's stops after the batch's own checksum, which covers the
 * rest: a broker can stamp offsets without reading the records again, and any chunk can still be verified alone.
 */
public final class EntryChecksum {
    private final CRC32C crc = new CRC32C();

    /** Writes the checksum of an entry whose other bytes are final. */
    public void seal(ByteBuf buffer, int entry) {
        buffer.setInt(entry + Entry.CHECKSUM, ofEntry(buffer, entry));
    }

    /** Writes the checksum of a chunk's batch anew, which reads all its records. */
    public void sealBatch(ByteBuf buffer, int chunk) {
        int batch = Chunk.batch(buffer, chunk);
        int first = batch + Batch.ATTRIBUTES;
        buffer.setInt(batch + Batch.CHECKSUM, of(buffer, first, chunk + Entry.length(buffer, chunk) - first));
    }

    /** Says why no whole and intact entry lies at {@code entry} before {@code limit}, or returns null when one does. */
    public @Nullable String fault(ByteBuf buffer, int entry, int limit) {
        if (limit - entry < Entry.HEADER_BYTES) {
            return "its header is cut off";
        }
        int length = Entry.length(buffer, entry);
        int headerLength = Entry.headerLength(buffer, entry);
        boolean chunk = Entry.type(buffer, entry) == Entry.CHUNK;
        if (headerLength < (chunk ? Chunk.ENVELOPE_BYTES : Entry.HEADER_BYTES)
                || length < headerLength + (chunk ? Batch.HEADER_BYTES : 0)
                || length > Entry.MAX_BYTES) {
            return "its header states an impossible length";
        }
        if (length > limit - entry) {
            return "it is cut off";
        }
        if (ofEntry(buffer, entry) != Entry.checksum(buffer, entry)) {
            return "its header's checksum does not match";
        }
        return chunk ? batchFault(buffer, entry + headerLength, length - headerLength) : null;
    }

    /** The CRC32C of a range of {@code buffer}. */
    public int of(ByteBuf buffer, int index, int length) {
        crc.reset();
        if (buffer.hasArray()) {
            Objects.checkFromIndexSize(index, length, buffer.capacity());
            crc.update(buffer.array(), buffer.arrayOffset() + index, length);
        } else if (buffer.isContiguous()) {
            crc.update(buffer.internalNioBuffer(index, length));
        } else {
            for (ByteBuffer part : buffer.nioBuffers(index, length)) {
                crc.update(part);
            }
        }
        return (int) crc.getValue();
    }

    private @Nullable String batchFault(ByteBuf buffer, int batch, int length) {
        if (buffer.getInt(batch + Batch.LENGTH) != length - Batch.LEADER_EPOCH) {
            return "its batch and its envelope state different lengths";
        }
        if (of(buffer, batch + Batch.ATTRIBUTES, length - Batch.ATTRIBUTES) != buffer.getInt(batch + Batch.CHECKSUM)) {
            return "its records' checksum does not match";
        }
        return null;
    }

    private int ofEntry(ByteBuf buffer, int entry) {
        int end = Entry.type(buffer, entry) == Entry.CHUNK
                ? Entry.headerLength(buffer, entry) + Batch.ATTRIBUTES
                : Entry.length(buffer, entry);
        return of(buffer, entry + Entry.LENGTH, end - Entry.LENGTH);
    }
}
