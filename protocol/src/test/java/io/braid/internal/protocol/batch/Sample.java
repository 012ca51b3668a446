package io.braid.internal.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A record in a form that tests can compare. The key and value are in hexadecimal, or null. */
record Sample(long timestamp, String key, String value, List<RecordHeader> headers) {
    static final long PRODUCER_ID = 7;
    static final int SEQUENCE = 40;

    static List<Sample> random(Random random) {
        int maxBytes = random.nextInt(10) == 0 ? 40_000 : 200;
        return Stream.generate(() -> random(random, maxBytes))
                .limit(1 + random.nextInt(12))
                .toList();
    }

    static Sample of(long timestamp, byte[] key, byte[] value, List<RecordHeader> headers) {
        return new Sample(timestamp, hex(key), hex(value), headers);
    }

    static ByteBuf write(List<Sample> samples, Codec codec, ByteBuf out) {
        out.writeZero(Chunk.MIN_BYTES);
        long base = samples.get(0).timestamp;
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            TestChunks.append(out, i, sample.timestamp - base, wrap(sample.key), wrap(sample.value), sample.headers);
        }
        ChunkSealer sealer = new ChunkSealer();
        ByteBuf chunk = sealer.finish(out, samples.size(), base, highest(samples), codec, PRODUCER_ID, SEQUENCE);
        sealer.address(chunk, 1, SEQUENCE);
        return chunk;
    }

    static List<Sample> read(RecordReader reader, ByteBuf buffer, int chunk) {
        List<Sample> samples = new ArrayList<>();
        reader.wrap(buffer, chunk);
        while (reader.next()) {
            assertThat(reader.offset()).isEqualTo(Chunk.baseOffset(buffer, chunk) + samples.size());
            samples.add(of(
                    reader.timestamp(),
                    copy(reader.records(), reader.keyIndex(), reader.keyLength()),
                    copy(reader.records(), reader.valueIndex(), reader.valueLength()),
                    reader.headers()));
        }
        return samples;
    }

    /** Puts an envelope before a batch, and makes its lengths and checksums right whatever it holds. */
    static ByteBuf envelop(ByteBuf batch) {
        int length = batch.readableBytes();
        ByteBuf chunk =
                Unpooled.buffer().writeZero(Chunk.ENVELOPE_BYTES).writeBytes(batch, batch.readerIndex(), length);
        chunk.setInt(Chunk.ENVELOPE_BYTES + Batch.LENGTH, length - Batch.LEADER_EPOCH);
        chunk.setInt(
                Chunk.ENVELOPE_BYTES + Batch.CHECKSUM,
                new EntryChecksum().of(chunk, Chunk.ENVELOPE_BYTES + Batch.ATTRIBUTES, length - Batch.ATTRIBUTES));
        new ChunkSealer().address(chunk, 1, SEQUENCE);
        return chunk;
    }

    static long highest(List<Sample> samples) {
        return samples.stream().mapToLong(Sample::timestamp).max().orElseThrow();
    }

    static byte[] bytes(String hex) {
        return hex == null ? null : HexFormat.of().parseHex(hex);
    }

    private static Sample random(Random random, int maxBytes) {
        List<RecordHeader> headers = new ArrayList<>();
        while (random.nextInt(3) == 0) {
            headers.add(new RecordHeader("né€😀".repeat(random.nextInt(3)), field(random, 20)));
        }
        return of(random.nextLong() >>> (1 + random.nextInt(63)), field(random, 20), field(random, maxBytes), headers);
    }

    private static byte[] field(Random random, int maxBytes) {
        if (random.nextInt(6) == 0) {
            return null;
        }
        byte[] bytes = new byte[random.nextInt(maxBytes)];
        if (random.nextBoolean()) {
            random.nextBytes(bytes);
        }
        return bytes;
    }

    private static ByteBuffer wrap(String hex) {
        return hex == null ? null : ByteBuffer.wrap(bytes(hex));
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }

    private static byte[] copy(ByteBuf buffer, int index, int length) {
        return length < 0 ? null : ByteBufUtil.getBytes(buffer, index, length);
    }
}
