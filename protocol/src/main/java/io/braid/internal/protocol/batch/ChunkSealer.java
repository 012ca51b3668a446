package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Turns written records into a chunk that can be sent. An instance belongs to one thread. */
public final class ChunkSealer {
    private static final int BATCH = Chunk.ENVELOPE_BYTES;
    private static final int NO_LEADER_EPOCH = -1;

    private final EntryChecksum checksum = new EntryChecksum();
    private final Compressor compressor = new Compressor();

    /**
     * Compresses the records, unless that makes them no smaller, and fills the batch's header.
     *
     * @param chunk {@link Chunk#MIN_BYTES} reserved bytes at index 0, then the records up to its writer index
     * @return {@code chunk}, or its compressed replacement, in which case {@code chunk} has been released
     */
    public ByteBuf finish(
            ByteBuf chunk,
            int recordCount,
            long baseTimestamp,
            long maxTimestamp,
            Codec codec,
            long producerId,
            int baseSequence) {
        ByteBuf compressed = codec == Codec.NONE ? null : compress(chunk, codec);
        ByteBuf out = compressed == null ? chunk : compressed;
        int batchBytes = out.writerIndex() - BATCH;
        Batch.stamp(out, BATCH, 0, NO_LEADER_EPOCH);
        out.setInt(BATCH + Batch.LENGTH, batchBytes - Batch.LEADER_EPOCH);
        out.setByte(BATCH + Batch.MAGIC, Batch.VERSION);
        out.setShort(BATCH + Batch.ATTRIBUTES, compressed == null ? Codec.NONE.id() : codec.id());
        out.setInt(BATCH + Batch.LAST_OFFSET_DELTA, recordCount - 1);
        out.setLong(BATCH + Batch.BASE_TIMESTAMP, baseTimestamp);
        out.setLong(BATCH + Batch.MAX_TIMESTAMP, maxTimestamp);
        out.setLong(BATCH + Batch.PRODUCER_ID, producerId);
        out.setShort(BATCH + Batch.PRODUCER_EPOCH, 0);
        out.setInt(BATCH + Batch.BASE_SEQUENCE, baseSequence);
        out.setInt(BATCH + Batch.RECORD_COUNT, recordCount);
        out.setInt(BATCH + Batch.CHECKSUM, checksum.of(out, BATCH + Batch.ATTRIBUTES, batchBytes - Batch.ATTRIBUTES));
        return out;
    }

    /** Fills and seals the envelope of a finished chunk. It may be called again before a resend. */
    public void address(ByteBuf chunk, long laneId, int lowestUnacknowledged) {
        address(chunk, laneId, lowestUnacknowledged, Chunk.NO_TRANSACTION);
    }

    /** The same, for a chunk of the producer's transaction with that number. */
    public void address(ByteBuf chunk, long laneId, int lowestUnacknowledged, long transaction) {
        Chunk.address(chunk, 0, chunk.writerIndex(), laneId, lowestUnacknowledged, transaction);
        checksum.seal(chunk, 0);
    }

    private @Nullable ByteBuf compress(ByteBuf chunk, Codec codec) {
        int plainBytes = chunk.writerIndex() - Chunk.MIN_BYTES;
        int compressedBytes = compressor.compress(codec, chunk, Chunk.MIN_BYTES, plainBytes);
        ByteBuf out = null;
        if (compressedBytes >= 0 && compressedBytes < plainBytes) {
            out = chunk.alloc().ioBuffer(Chunk.MIN_BYTES + compressedBytes);
            out.writerIndex(Chunk.MIN_BYTES).writeBytes(compressor.output(), 0, compressedBytes);
            chunk.release();
        }
        compressor.shrink();
        return out;
    }
}
