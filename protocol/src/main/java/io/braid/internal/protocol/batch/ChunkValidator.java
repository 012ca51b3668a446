package io.braid.internal.protocol.batch;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.Limits;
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
    private static final long NO_TIMESTAMP = -1;

    private final EntryChecksum checksum = new EntryChecksum();
    private final RecordReader reader = RecordReader.offHeap();
    private long highestTimestamp;
    private boolean keyless;
    private long inflatedBytes;

    /**
     * Says why the chunk at {@code chunk}, which must end by {@code limit}, is refused, or returns null. Of a chunk
     * from Kafka, {@code maxRecordBytes} limits the batch as it was sent.
     */
    public @Nullable Failure validate(ByteBuf buffer, int chunk, int limit, int maxRecordBytes) {
        String fault = checksum.fault(buffer, chunk, limit);
        if (fault != null) {
            return refusal(ErrorCode.CORRUPT_CHUNK, fault);
        }
        fault = headerFault(buffer, chunk);
        if (fault != null) {
            return invalid(fault);
        }
        boolean fromKafka = Chunk.isFromKafka(buffer, chunk);
        int batchBytes = Entry.length(buffer, chunk) - Chunk.ENVELOPE_BYTES;
        if (fromKafka && batchBytes > maxRecordBytes) {
            return tooLarge("batch", batchBytes, maxRecordBytes);
        }
        try {
            boolean compressed = (Batch.attributes(buffer, Chunk.batch(buffer, chunk)) & Codec.ATTRIBUTE_MASK) != 0;
            // One that fails to inflate may have cost as much as the largest.
            inflatedBytes += compressed ? Entry.MAX_BYTES : 0;
            reader.wrap(buffer, chunk, true);
            inflatedBytes -= compressed ? Entry.MAX_BYTES - reader.records().readableBytes() : 0;
            return validateRecords(fromKafka ? Limits.MAX_RECORD_BYTES : maxRecordBytes);
        } catch (MalformedException e) {
            return invalid(requireNonNull(e.getMessage()));
        } finally {
            reader.close();
        }
    }

    /** Of the records of the chunk that was last accepted. The batch's header may state another. */
    public long highestTimestamp() {
        return highestTimestamp;
    }

    /** Whether the chunk that was last accepted has a record without a key. */
    public boolean hasKeylessRecord() {
        return keyless;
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
        long transaction = Chunk.transaction(buffer, chunk);
        int allowed = Codec.ATTRIBUTE_MASK | (transaction == Chunk.NO_TRANSACTION ? 0 : Batch.TRANSACTIONAL);
        if ((Batch.attributes(buffer, batch) & ~allowed) != 0) {
            return "its batch is a control batch, transactional outside a transaction, or has other unsupported"
                    + " attributes";
        }
        boolean anonymous = Batch.producerId(buffer, batch) < 0;
        if (anonymous
                ? !Chunk.isFromKafka(buffer, chunk) || transaction != Chunk.NO_TRANSACTION
                : Batch.baseSequence(buffer, batch) < 0 || Batch.producerEpoch(buffer, batch) < 0) {
            return "it has no producer id, no epoch or no sequence";
        }
        if (transaction < 0) {
            return "its transaction's number is negative";
        }
        int count = Batch.recordCount(buffer, batch);
        if (count < 1) {
            return "it has no records";
        }
        return Batch.lastOffsetDelta(buffer, batch) != count - 1
                ? "its last offset does not match its record count"
                : null;
    }

    private @Nullable Failure validateRecords(int maxRecordBytes) {
        long highest = NO_TIMESTAMP;
        int shortestKey = 0;
        for (int i = 0; reader.next(); i++) {
            if (reader.offsetDelta() != i) {
                return invalid("its records' offsets are not consecutive");
            }
            if (reader.fieldBytes() > maxRecordBytes) {
                int recordBytes = reader.fieldBytes() - reader.framingBytes();
                if (recordBytes > maxRecordBytes) {
                    return tooLarge("record", recordBytes, maxRecordBytes);
                }
            }
            highest = Math.max(highest, reader.timestamp());
            shortestKey = Math.min(shortestKey, reader.keyLength());
        }
        highestTimestamp = highest;
        keyless = shortestKey < 0;
        return null;
    }

    private static Failure tooLarge(String what, int bytes, int maxBytes) {
        return ErrorCode.RECORD_TOO_LARGE.because("A " + what + " of " + bytes + " bytes is over the limit of "
                + Units.formatBytes(maxBytes) + ". Split it, or raise the limit.");
    }

    private static Failure invalid(String cause) {
        return refusal(ErrorCode.INVALID_RECORDS, cause);
    }

    private static Failure refusal(ErrorCode error, String cause) {
        return error.because("The chunk was refused, because " + cause + ".");
    }
}
