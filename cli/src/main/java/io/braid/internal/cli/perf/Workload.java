package io.braid.internal.cli.perf;

import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import java.time.Duration;

/**
 * What to load a cluster with. Every producer writes round-robin, record by record, to every lane; the consumers share
 * the lanes out.
 *
 * @param config of each stream. A streamlet counts as one lane here, however many it has.
 * @param recordsPerSecond over all producers, or {@link #FULL_RATE}
 */
public record Workload(
        int streams,
        StreamConfig config,
        int producers,
        int consumers,
        int chunkBytes,
        int recordBytes,
        Duration linger,
        long recordsPerSecond) {

    public static final long FULL_RATE = 0;

    private static final int MAX_LANES = 200_000;
    private static final int MAX_LANES_TIMES_PRODUCERS = 2_000_000;
    private static final int MIN_CHUNK_BYTES = 64;
    private static final int MAX_CHUNK_BYTES = 1 << 20;
    private static final int MAX_LINGER_MILLIS = 60_000;
    private static final int MAX_CLIENTS = 256;
    private static final long MAX_RECORDS_PER_SECOND = 1_000_000_000;

    /** A producer that runs out of buffer sends nearly empty chunks, so the generator uses only part of it. */
    private static final int BUFFERED_CHUNKS_PER_LANE = 20;

    private static final int OUTSTANDING_CHUNKS_PER_LANE = 8;
    private static final long MIN_BUFFER_BYTES = 8L << 20;

    /** For all producers together. */
    private static final long AMPLE_BUFFER_BYTES = 1280L << 20;

    /** With very many lanes, a buffer grows past the ample size so that one chunk can fill while another is sent. */
    private static final int FEWEST_CHUNKS_PER_LANE = 6;

    private static final long MAX_BUFFER_BYTES = 640L << 20;
    private static final int BATCH_HEADER_BYTES = 61;
    private static final int RECORD_FRAMING_BYTES = 10;

    public Workload {
        int streamlets = config.streamlets();
        requireRange("number of streams", streams, 1, MAX_LANES);
        requireRange("number of streamlets", streamlets, 1, Math.min(Limits.MAX_LANES_PER_STREAM, MAX_LANES / streams));
        int lanes = streams * streamlets;
        requireRange("number of producers", producers, 1, Math.min(MAX_CLIENTS, MAX_LANES_TIMES_PRODUCERS / lanes));
        requireRange("number of consumers", consumers, 0, Math.min(MAX_CLIENTS, lanes));
        requireRange("chunk size in bytes", chunkBytes, MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
        requireRange("record size in bytes", recordBytes, RecordPool.STAMP_BYTES, Limits.DEFAULT_MAX_RECORD_BYTES);
        requireRange("linger in milliseconds", linger.toMillis(), 0, MAX_LINGER_MILLIS);
        requireRange("rate", recordsPerSecond, FULL_RATE, MAX_RECORDS_PER_SECOND);
    }

    public int lanes() {
        return streams * config.streamlets();
    }

    public boolean fsync() {
        return config.durability() == Durability.FSYNC;
    }

    /** The memory that each producer should be given. */
    public long bufferBytes() {
        long roundBytes = (long) lanes() * fullChunkBytes();
        long wanted = Math.max(
                FEWEST_CHUNKS_PER_LANE * roundBytes,
                Math.min(BUFFERED_CHUNKS_PER_LANE * roundBytes, AMPLE_BUFFER_BYTES / producers));
        return Math.max(MIN_BUFFER_BYTES, Math.min(wanted, MAX_BUFFER_BYTES));
    }

    /** A record's share of a full chunk, to within a byte. */
    public double storedBytesPerRecord() {
        return recordBytes + RECORD_FRAMING_BYTES + (double) Chunk.MIN_BYTES / recordsPerChunk();
    }

    /** How many unacknowledged records one producer may have in one lane. */
    int windowRecords() {
        long laneBytes = bufferBytes() / lanes() * OUTSTANDING_CHUNKS_PER_LANE / BUFFERED_CHUNKS_PER_LANE;
        return (int) Math.max(1, laneBytes * recordsPerChunk() / fullChunkBytes());
    }

    /** One record in this many is timed: at full rate, reading the clock for each would show in the result. */
    int samplingStride() {
        return recordsPerSecond == FULL_RATE ? 64 : 1;
    }

    private int recordsPerChunk() {
        return (fullChunkBytes() - BATCH_HEADER_BYTES) / (recordBytes + RECORD_FRAMING_BYTES);
    }

    private int fullChunkBytes() {
        return Math.max(chunkBytes, BATCH_HEADER_BYTES + recordBytes + RECORD_FRAMING_BYTES);
    }

    private static void requireRange(String name, long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    "The %s must be from %d to %d for this load, not %d.".formatted(name, least, most, value));
        }
    }
}
