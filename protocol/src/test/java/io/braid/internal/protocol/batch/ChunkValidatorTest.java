package io.braid.internal.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG.Bits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ChunkValidatorTest {
    private final ChunkValidator validator = new ChunkValidator();

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void everyFlippedBitAndEveryCutIsRefused(Codec codec) {
        ByteBuf chunk =
                Sample.write(List.of(Sample.of(1, new byte[3], new byte[90], List.of())), codec, Unpooled.buffer());
        for (int index = 0; index < chunk.writerIndex(); index++) {
            assertThat(validator.validate(chunk, 0, index, 100).error()).isEqualTo(ErrorCode.CORRUPT_CHUNK);
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                ByteBuf flipped = Unpooled.copiedBuffer(chunk).setByte(index, chunk.getByte(index) ^ (1 << bit));
                assertThat(validate(flipped, 100).error()).isEqualTo(ErrorCode.CORRUPT_CHUNK);
            }
        }
        chunk.release();
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void aMutantWithRightChecksumsIsRefusedOrReadable(Codec codec) {
        int refused = 0;
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            ByteBuf chunk = Sample.write(Sample.random(random), codec, Unpooled.buffer());
            ByteBuf batch = Entry.body(chunk, 0);
            for (int n = 1 + random.nextInt(3); n > 0; n--) {
                int reach = random.nextBoolean() ? Math.min(80, batch.writerIndex()) : batch.writerIndex();
                batch.setByte(random.nextInt(reach), random.nextInt(256));
            }
            if (random.nextInt(5) == 0) {
                batch.writerIndex(random.nextInt(Batch.HEADER_BYTES, batch.writerIndex()));
            }
            ByteBuf mutant = Sample.envelop(batch);
            chunk.release();

            if (validate(mutant, 1 << 20) == null) {
                assertThat(Sample.read(new RecordReader(), mutant, 0))
                        .hasSize(Batch.recordCount(mutant, Chunk.ENVELOPE_BYTES));
            } else {
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 2999);
    }

    /** The batch has two records of eight bytes, at 61 and 69. */
    @ParameterizedTest
    @CsvSource({
        "16, 01, not of version 2",
        "21, 0008, unsupported attributes",
        "21, 0010, transactional",
        "21, 0020, control batch",
        "21, 0007, codec 7",
        "23, 00000002, last offset",
        "43, ff, no producer id",
        "53, ff, no sequence",
        "57, 00000000, no records",
        "61, 7e, impossible length",
        "61, 10, longer than its fields",
        "61, 0c, cut off",
        "65, 03, impossible length",
        "72, 04, not consecutive"
    })
    void theCauseIsNamed(int index, String hex, String cause) {
        ByteBuf batch = Entry.body(TestChunks.chunk(1, 1, 0, 0, 5, "a", "b"), 0).setBytes(index, Sample.bytes(hex));

        Failure failure = validate(Sample.envelop(batch), 100);

        assertThat(failure.error()).isEqualTo(ErrorCode.INVALID_RECORDS);
        assertThat(failure.message()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({"1, bytes after the last record", "3, fewer records"})
    void theRecordsMustBeAsManyAsTheHeaderCounts(int count, String cause) {
        ByteBuf batch = Entry.body(TestChunks.chunk(1, 1, 0, 0, 5, "a", "b"), 0);
        batch.setInt(Batch.RECORD_COUNT, count).setInt(Batch.LAST_OFFSET_DELTA, count - 1);

        assertThat(validate(Sample.envelop(batch), 100).message()).contains(cause);
    }

    @Test
    void otherEntriesAndFlagsAreRefused() {
        ByteBuf start = Unpooled.buffer();
        new SegmentStart(1, 0, 0).write(start, new EntryChecksum());
        ByteBuf flagged = TestChunks.chunk(1, 1, 0, 0, 5, "a").setByte(9, Entry.OPTIONAL);
        new EntryChecksum().seal(flagged, 0);

        assertThat(validate(start, 100).message()).contains("another type");
        assertThat(validate(flagged, 100).message()).contains("flags");
    }

    @Test
    void aRecordsSizeIsItsKeysValueAndOwnHeaders() {
        List<RecordHeader> headers = List.of(
                ReservedHeaders.extraKey(new byte[10]),
                ReservedHeaders.version(1),
                new RecordHeader("ab", new byte[3]));
        Sample sample = Sample.of(1, new byte[5], new byte[80], headers);
        ByteBuf chunk = Sample.write(List.of(sample, sample), Codec.NONE, Unpooled.buffer());

        assertThat(validate(chunk, 100)).isNull();
        assertThat(validate(chunk, 99).error()).isEqualTo(ErrorCode.RECORD_TOO_LARGE);
    }

    @Test
    void theHighestTimestampComesFromTheRecords() {
        List<Sample> samples = LongStream.of(5, 9, 2)
                .mapToObj(time -> Sample.of(time, null, null, List.of()))
                .toList();
        ByteBuf batch = Entry.body(Sample.write(samples, Codec.NONE, Unpooled.buffer()), 0);

        assertThat(validate(Sample.envelop(batch.setLong(Batch.MAX_TIMESTAMP, -1)), 100))
                .isNull();
        assertThat(validator.highestTimestamp()).isEqualTo(9);
    }

    @Test
    void anLz4FrameMayHaveEveryOptionalField() throws IOException {
        ByteBuf plain = TestChunks.chunk(1, 1, 0, 0, 5, "x".repeat(100_000));
        int length = plain.writerIndex() - Chunk.MIN_BYTES;
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(
                frame,
                LZ4FrameOutputStream.BLOCKSIZE.SIZE_4MB,
                length,
                Bits.BLOCK_INDEPENDENCE,
                Bits.BLOCK_CHECKSUM,
                Bits.CONTENT_SIZE,
                Bits.CONTENT_CHECKSUM)) {
            plain.getBytes(Chunk.MIN_BYTES, out, length);
        }
        ByteBuf batch = plain.copy(Chunk.ENVELOPE_BYTES, Batch.HEADER_BYTES).writeBytes(frame.toByteArray());

        ByteBuf chunk = Sample.envelop(batch.setShort(Batch.ATTRIBUTES, Codec.LZ4.id()));

        assertThat(TestChunks.values(chunk)).containsExactly("x".repeat(100_000));
    }

    @Test
    void writingAndValidatingAllocateNothing() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        ByteBuf out = Unpooled.buffer(4096);
        ByteBuf received = ByteBufAllocator.DEFAULT.directBuffer(4096);
        ByteBuffer value = ByteBuffer.allocate(100);
        ChunkSealer sealer = new ChunkSealer();
        long before = 0;
        int accepted = 0;
        for (int round = 0; round <= 10_000; round++) {
            out.writerIndex(Chunk.MIN_BYTES);
            for (int i = 0; i < 10; i++) {
                out.writerIndex(RecordWriter.write(out.array(), out.writerIndex(), i, i, value, value, List.of()));
            }
            sealer.address(sealer.finish(out, 10, 0, 9, Codec.NONE, 1, 0), 1, 0);
            accepted += validate(received.clear().writeBytes(out.array(), 0, out.writerIndex()), 200) == null ? 1 : 0;
            before = round == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
        }
        long allocatedBytes = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(accepted).isEqualTo(10_001);
        assertThat(allocatedBytes).as("less than one object for each chunk").isLessThan(16 * 10_000);
        received.release();
    }

    private Failure validate(ByteBuf chunk, int maxRecordBytes) {
        return validator.validate(chunk, 0, chunk.writerIndex(), maxRecordBytes);
    }
}
