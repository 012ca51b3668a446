package io.braid.internal.protocol.batch;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Decides whether a producer's chunk may be stored. An instance belongs to one core. */
public final class ChunkValidator {
    private final EntryChecksum checksum = new EntryChecksum();
    private final RecordReader reader = new RecordReader();
    private long highestTimestamp;
    private long inflatedBytes;

    /** Says why the chunk at {@code chunk}, which must end by {@code limit}, is refused, or returns null. */
    public @Nullable Failure validate(ByteBuf buffer, int chunk, int limit, int maxRecordBytes) {
        String fault = checksum.fault(buffer, chunk, limit);
        if (fault == null) {
            fault = headerFault(buffer, chunk);
        }
        if (fault != null) {
            return corrupt(fault);
        }
        try {
            boolean compressed = buffer.getShort(Chunk.batch(buffer, chunk) + Batch.ATTRIBUTES) != 0;
            // One that fails to inflate may have cost as much as the largest.
            inflatedBytes += compressed ? Entry.MAX_BYTES : 0;
            reader.wrap(buffer, chunk, true);
            inflatedBytes -= compressed ? Entry.MAX_BYTES - reader.records().readableBytes() : 0;
            return validateRecords(maxRecordBytes);
        } catch (MalformedException e) {
            return corrupt(requireNonNull(e.getMessage()));
        } finally {
            reader.close();
        }
    }

    /** Of the records of the chunk that was last accepted. The batch's header may state another. */
    public long highestTimestamp() {
        return highestTimestamp;
    }

    /** How much this validator has decompressed in all: work that the size of its input does not show. */
    public long inflatedBytes() {
        return inflatedBytes;
    }

    private static @Nullable String headerFault(ByteBuf buffer, int chunk) {
        if (Entry.type(buffer, chunk) != Entry.CHUNK) {
            return "it is another type of entry";
        }
        if (Entry.headerLength(buffer, chunk) != Chunk.ENVELOPE_BYTES || Entry.flags(buffer, chunk) != 0) {
            return "its envelope has unknown fields or flags";
        }
        int batch = chunk + Chunk.ENVELOPE_BYTES;
        if ((buffer.getShort(batch + Batch.ATTRIBUTES) & ~Codec.ATTRIBUTE_MASK) != 0) {
            return "its batch is transactional, a control batch, or has other unsupported attributes";
        }
        if (Batch.producerId(buffer, batch) < 0 || Batch.baseSequence(buffer, batch) < 0) {
            return "it has no producer id or no sequence";
        }
        if (Chunk.transaction(buffer, chunk) < 0) {
            return "its transaction's number is negative";
        }
        int count = Batch.recordCount(buffer, batch);
        if (count < 1) {
            return "it has no records";
        }
        if (Batch.lastOffsetDelta(buffer, batch) != count - 1) {
            return "its last offset does not match its record count";
        }
        return buffer.getLong(batch + Batch.BASE_TIMESTAMP) < 0 ? "its base timestamp is negative" : null;
    }

    private @Nullable Failure validateRecords(int maxRecordBytes) {
        long highest = 0;
        for (int i = 0; reader.next(); i++) {
            if (reader.offsetDelta() != i) {
                return corrupt("its records' offsets are not consecutive");
            }
            if (reader.timestamp() < 0) {
                return corrupt("a record's timestamp is negative");
            }
            if (reader.fieldBytes() > maxRecordBytes) {
                int recordBytes = reader.fieldBytes() - reader.framingBytes();
                if (recordBytes > maxRecordBytes) {
                    return ErrorCode.RECORD_TOO_LARGE.because("A record of " + recordBytes
                            + " bytes is over the limit of " + Units.formatBytes(maxRecordBytes)
                            + ". Split it, or raise the limit.");
                }
            }
            highest = Math.max(highest, reader.timestamp());
        }
        highestTimestamp = highest;
        return null;
    }

    private static Failure corrupt(String cause) {
        return ErrorCode.CORRUPT_CHUNK.because("The chunk was refused, because " + cause + ".");
    }
}
