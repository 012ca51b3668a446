package io.braid.internal.jmh;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.ChunkSealer;
import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.batch.RecordWriter;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ListLanes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** One round of a producer's records, as full chunks that lie end to end and go to their lanes in turn. */
final class Chunks implements AutoCloseable {
    /** Just under 1 MiB, and a multiple of the 8 and 148 records that fill chunks of 1 KiB and 16 KiB. */
    static final int RECORDS = 8288;

    static final int RECORD_BYTES = 100;
    static final long TIMESTAMP = 1_700_000_000_000L;

    private static final long PRODUCER_ID = 1;

    /** Consecutive chunks that travel together. */
    record Run(int index, int bytes, int chunks) {}

    private final ByteBuf bytes = ByteBufAllocator.DEFAULT.directBuffer();
    private final ByteBuffer value = newValue();
    private final ChunkSealer sealer = new ChunkSealer();
    private final EntryChecksum checksum = new EntryChecksum();
    private final long[] nextOffsets;
    private final int recordsPerChunk;

    /** @param chunkBytes counted as a producer counts it, without the envelope */
    Chunks(int chunkBytes, int lanes) {
        nextOffsets = new long[lanes];
        recordsPerChunk = recordsThatFit(chunkBytes);
        ByteBuf chunk = Unpooled.buffer(Chunk.ENVELOPE_BYTES + chunkBytes);
        for (int done = 0; done < RECORDS; done += recordsPerChunk) {
            bytes.writeBytes(encode(chunk, Math.min(recordsPerChunk, RECORDS - done)));
        }
    }

    static ByteBuffer newValue() {
        byte[] value = new byte[RECORD_BYTES];
        new SplittableRandom(1).nextBytes(value);
        return ByteBuffer.wrap(value);
    }

    static long laneId(int lane) {
        return LaneId.of(1, lane);
    }

    ByteBuf bytes() {
        return bytes;
    }

    int recordsPerChunk() {
        return recordsPerChunk;
    }

    /** How many records the rounds so far have given to the lane. */
    long nextOffset(int lane) {
        return nextOffsets[lane];
    }

    /** Overwrites {@code chunk}, which is on the heap and has the room, with one that is ready to send. */
    ByteBuf encode(ByteBuf chunk, int records) {
        int end = Chunk.MIN_BYTES;
        for (int i = 0; i < records; i++) {
            end = RecordWriter.write(chunk.array(), end, i, 0, null, value, List.of());
        }
        chunk.setIndex(0, end);
        sealer.finish(chunk, records, TIMESTAMP, TIMESTAMP, Codec.NONE, PRODUCER_ID, 0);
        sealer.address(chunk, laneId(0), 0);
        return chunk;
    }

    /**
     * Makes the chunks those of the next round, in place and without allocating. A broker then takes them for new ones,
     * and a backup finds their offsets rising.
     */
    void advance() {
        int lane = 0;
        for (int chunk = 0; chunk < bytes.writerIndex(); chunk += Entry.length(bytes, chunk)) {
            int length = Entry.length(bytes, chunk);
            int batch = Chunk.batch(bytes, chunk);
            int sequence = (int) (nextOffsets[lane] & Integer.MAX_VALUE);
            int covered = batch + Batch.ATTRIBUTES;
            bytes.setInt(batch + Batch.BASE_SEQUENCE, sequence);
            bytes.setInt(batch + Batch.CHECKSUM, checksum.of(bytes, covered, chunk + length - covered));
            Batch.stamp(bytes, batch, nextOffsets[lane], 1);
            Chunk.address(bytes, chunk, length, laneId(lane), sequence, Chunk.NO_TRANSACTION);
            checksum.seal(bytes, chunk);
            nextOffsets[lane] += Batch.recordCount(bytes, batch);
            lane = (lane + 1) % nextOffsets.length;
        }
    }

    /** Cuts the round into runs of up to {@code maxBytes}, or of one chunk where that is larger. */
    Run[] cut(int maxBytes) {
        List<Run> runs = new ArrayList<>();
        for (int end = 0; end < bytes.writerIndex(); ) {
            int start = end;
            int chunks = 0;
            do {
                end += Entry.length(bytes, end);
                chunks++;
            } while (end < bytes.writerIndex() && end + Entry.length(bytes, end) - start <= maxBytes);
            runs.add(new Run(start, end - start, chunks));
        }
        return runs.toArray(Run[]::new);
    }

    /** The receiver must be done with it before the next {@link #advance}. */
    ByteBuf retain(Run run) {
        return bytes.retainedSlice(run.index(), run.bytes());
    }

    /** A core's lanes, empty, for these chunks. */
    Lanes newLanes(Core core) {
        Lanes lanes = new Lanes(
                core.memory(),
                core.producerStates(),
                core.transactionRanges(),
                core.config().groupBytes());
        long[] ids = LongStream.range(0, nextOffsets.length)
                .map(lane -> laneId((int) lane))
                .toArray();
        var listed = new ListLanes.Listed(
                new ListLanes.Terms(Limits.DEFAULT_MAX_RECORD_BYTES, 0, 0, false, false, false, 0), ids);
        lanes.follow(new ListLanes.Result(1, false, new long[0], List.of(listed), List.of(), List.of(), false));
        return lanes;
    }

    /** Throws unless each lane has every record of the rounds so far, once and durably. */
    void checkStoredIn(Lanes lanes) {
        for (int lane = 0; lane < nextOffsets.length; lane++) {
            long stored = requireNonNull(lanes.get(laneId(lane))).durableOffset();
            if (stored != nextOffsets[lane]) {
                throw new IllegalStateException(
                        "Lane " + lane + " has " + stored + " records, not " + nextOffsets[lane] + ".");
            }
        }
    }

    @Override
    public void close() {
        bytes.release();
    }

    private static int recordsThatFit(int chunkBytes) {
        int records = 0;
        int used = Batch.HEADER_BYTES;
        while (used <= chunkBytes) {
            used += RecordWriter.sizeOf(records++, 0, -1, RECORD_BYTES, List.of());
        }
        return Math.max(1, records - 1);
    }
}
