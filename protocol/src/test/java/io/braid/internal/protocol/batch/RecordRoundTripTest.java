package io.braid.internal.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecordRoundTripTest {
    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void oneReaderGetsBackWhatWasWrittenToAnyKindOfBuffer(Codec codec) {
        RecordReader reader = new RecordReader();
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<Sample> samples = Sample.random(random);
            ByteBufAllocator pool = ByteBufAllocator.DEFAULT;
            ByteBuf chunk =
                    Sample.write(samples, codec, random.nextBoolean() ? pool.directBuffer() : pool.heapBuffer());
            int cut = random.nextInt(chunk.writerIndex());
            ByteBuf composite = Unpooled.wrappedBuffer(
                    Unpooled.copyInt(0),
                    chunk.retainedSlice(0, cut),
                    chunk.retainedSlice(cut, chunk.writerIndex() - cut));

            assertThat(Sample.read(reader, chunk, 0)).isEqualTo(samples);
            assertThat(Sample.read(reader, composite, 4)).isEqualTo(samples);
            assertThat(new ChunkValidator().validate(composite, 4, composite.writerIndex(), 1 << 20))
                    .isNull();
            composite.release();
            assertThat(chunk.release()).isTrue();
        }
    }

    @Test
    void theStatedSizeIsTheWrittenOneAtEveryWidthOfNumber() {
        List<RecordHeader> headers = List.of(new RecordHeader("é\ud800€", null));
        for (int bits = 0; bits < 64; bits++) {
            for (long delta : new long[] {1L << bits, (1L << bits) - 1, -(1L << bits), -(1L << bits) - 1}) {
                ByteBuf out = Unpooled.buffer().writeZero(Chunk.MIN_BYTES);
                TestChunks.append(out, 0, delta, null, ByteBuffer.allocate(bits), headers);
                new ChunkSealer().address(new ChunkSealer().finish(out, 1, 0, 0, Codec.NONE, 1, 0), 1, 0);

                assertThat(out.writerIndex() - Chunk.MIN_BYTES)
                        .isEqualTo(RecordWriter.sizeOf(0, delta, -1, bits, headers));
                assertThat(Sample.read(new RecordReader(), out, 0).get(0).timestamp())
                        .isEqualTo(delta);
            }
        }
    }

    @Test
    void anOffsetDeltaIsReadAtEveryWidth() {
        RecordReader reader = new RecordReader();
        for (int bits = 0; bits < 32; bits++) {
            for (int delta : new int[] {1 << bits, (1 << bits) - 1, -(1 << bits), -(1 << bits) - 1}) {
                ByteBuf out = Unpooled.buffer().writeZero(Chunk.MIN_BYTES);
                TestChunks.append(out, delta, 0, null, null, List.of());
                new ChunkSealer().address(new ChunkSealer().finish(out, 1, 0, 0, Codec.NONE, 1, 0), 1, 0);
                reader.wrap(out, 0);

                assertThat(reader.next()).isTrue();
                assertThat(reader.offsetDelta()).isEqualTo(delta);
            }
        }
    }

    @Test
    void theCallersBuffersAreNeitherMovedNorChanged() {
        ByteBuffer key = ByteBuffer.wrap(new byte[] {9, 1, 2, 9}, 1, 2).asReadOnlyBuffer();
        ByteBuffer value = ByteBuffer.allocateDirect(4)
                .put(new byte[] {9, 9, 3, 9})
                .limit(3)
                .position(2);
        ByteBuf out = Unpooled.buffer(0);

        TestChunks.append(out, 0, 0, key, value, List.of());

        assertThat(ByteBufUtil.hexDump(out)).isEqualTo("12" + "000000" + "040102" + "0203" + "00");
        assertThat(List.of(key.position(), key.limit(), value.position(), value.limit()))
                .containsExactly(1, 3, 2, 3);
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void recordsStayUncompressedWhenThatIsNoLarger(Codec codec) {
        byte[] noise = new byte[500];
        new Random(1).nextBytes(noise);
        ByteBuf kept = Unpooled.buffer();
        ByteBuf replaced = Unpooled.buffer();

        ByteBuf plain = Sample.write(List.of(Sample.of(1, null, noise, List.of())), codec, kept);
        ByteBuf small = Sample.write(List.of(Sample.of(1, null, new byte[500], List.of())), codec, replaced);

        assertThat(plain).isSameAs(kept);
        assertThat(small.writerIndex()).isLessThan(200);
        assertThat(replaced.refCnt()).isZero();
        small.release();
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void theLargestRecordFitsAndItsScratchSpaceIsNotKept(Codec codec) {
        ByteBuf out = Unpooled.buffer().writeZero(Chunk.MIN_BYTES);
        TestChunks.append(out, 0, 0, null, ByteBuffer.allocate(Limits.MAX_RECORD_BYTES), List.of());
        ChunkSealer sealer = new ChunkSealer();
        ByteBuf large = sealer.finish(out, 1, 0, 0, codec, 1, 0);
        sealer.address(large, 1, 0);
        ByteBuf small = Sample.write(List.of(Sample.of(1, null, new byte[500], List.of())), codec, Unpooled.buffer());
        RecordReader reader = new RecordReader();

        assertThat(new ChunkValidator().validate(large, 0, large.writerIndex(), Limits.MAX_RECORD_BYTES))
                .isNull();
        reader.wrap(large, 0);
        assertThat(reader.next()).isTrue();
        assertThat(reader.valueLength()).isEqualTo(Limits.MAX_RECORD_BYTES);
        reader.wrap(small, 0);
        assertThat(reader.records().array().length).isLessThanOrEqualTo(Scratch.KEPT_BYTES);
        large.release();
        small.release();
    }

    @Test
    void aChunkCanBeAddressedAgain() {
        ByteBuf chunk = TestChunks.chunk(1, 2, 10, 0, 5, "a", "b");

        new ChunkSealer().address(chunk, 1, 10);

        assertThat(Chunk.lowestUnacknowledged(chunk, 0)).isEqualTo(10);
        assertThat(TestChunks.values(chunk)).containsExactly("a", "b");
    }

    @Test
    void extraKeysAndTheVersionAreToldFromTheUsersHeaders() {
        RecordHeader own = new RecordHeader("trace", new byte[] {1});
        List<RecordHeader> headers = List.of(
                ReservedHeaders.extraKey(new byte[] {2}),
                own,
                ReservedHeaders.version(-7),
                ReservedHeaders.extraKey(new byte[0]));

        assertThat(ReservedHeaders.extraKeysOf(headers)).containsExactly(new byte[] {2}, new byte[0]);
        assertThat(ReservedHeaders.versionOf(headers)).hasValue(-7);
        assertThat(ReservedHeaders.userHeadersOf(headers)).containsExactly(own);
        assertThat(ReservedHeaders.versionOf(List.of(new RecordHeader(ReservedHeaders.VERSION, null))))
                .isEmpty();
    }
}
