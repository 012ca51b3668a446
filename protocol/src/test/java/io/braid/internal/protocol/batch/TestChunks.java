package io.braid.internal.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Chunks of text values without keys, for the tests of every module. The buffers are on the heap. */
public final class TestChunks {
    private TestChunks() {}

    /** A chunk as a producer sends it. Every record has {@code timestamp}. */
    public static ByteBuf chunk(
            long laneId, long producerId, int sequence, int lowestUnacknowledged, long timestamp, String... values) {
        ByteBuf chunk = Unpooled.buffer().writeZero(Chunk.MIN_BYTES);
        for (int i = 0; i < values.length; i++) {
            append(chunk, i, 0, null, StandardCharsets.UTF_8.encode(values[i]), List.of());
        }
        ChunkSealer sealer = new ChunkSealer();
        sealer.finish(chunk, values.length, timestamp, timestamp, Codec.NONE, producerId, sequence);
        sealer.address(chunk, laneId, lowestUnacknowledged);
        return chunk;
    }

    /** Adds a record to any kind of buffer, and checks that it has the size that was stated for it. */
    static void append(
            ByteBuf out,
            int offsetDelta,
            long timestampDelta,
            ByteBuffer key,
            ByteBuffer value,
            List<RecordHeader> headers) {
        byte[] record = new byte
                [RecordWriter.sizeOf(
                        offsetDelta,
                        timestampDelta,
                        key == null ? -1 : key.remaining(),
                        value == null ? -1 : value.remaining(),
                        headers)];
        assertThat(RecordWriter.write(record, 0, offsetDelta, timestampDelta, key, value, headers))
                .isEqualTo(record.length);
        out.writeBytes(record);
    }

    /** A chunk as a broker stores it. {@code timestamp} is also the broker's time and the lane's highest. */
    public static ByteBuf stored(long laneId, long baseOffset, long timestamp, String... values) {
        int sequence = (int) (baseOffset & Integer.MAX_VALUE);
        ByteBuf chunk = chunk(laneId, 1, sequence, sequence, timestamp, values);
        Batch.stamp(chunk, Chunk.batch(chunk, 0), baseOffset, 1);
        Chunk.stamp(chunk, 0, 0, timestamp, timestamp);
        new EntryChecksum().seal(chunk, 0);
        return chunk;
    }

    /** The values of all chunks among the readable entries, which must be intact. The buffer is not moved. */
    public static List<String> values(ByteBuf chunks) {
        List<String> values = new ArrayList<>();
        EntryChecksum checksum = new EntryChecksum();
        try (RecordReader reader = new RecordReader()) {
            for (int entry = chunks.readerIndex(); entry < chunks.writerIndex(); entry += Entry.length(chunks, entry)) {
                assertThat(checksum.fault(chunks, entry, chunks.writerIndex())).isNull();
                if (Entry.type(chunks, entry) == Entry.CHUNK) {
                    reader.wrap(chunks, entry);
                    while (reader.next()) {
                        values.add(valueOf(reader));
                    }
                }
            }
        }
        return values;
    }

    private static String valueOf(RecordReader reader) {
        return reader.valueLength() < 0
                ? null
                : reader.records().toString(reader.valueIndex(), reader.valueLength(), StandardCharsets.UTF_8);
    }
}
