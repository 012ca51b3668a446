package io.braid.internal.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaCompatibilityTest {
    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void kafkaReadsOurBatches(Codec codec) {
        Set<Integer> codecsSeen = new HashSet<>();
        for (int seed = 0; seed < 200; seed++) {
            List<Sample> samples = Sample.random(new Random(seed));
            ByteBuf chunk = Sample.write(samples, codec, Unpooled.buffer());
            Batch.stamp(chunk, Chunk.ENVELOPE_BYTES, 500, 3);

            RecordBatch batch = MemoryRecords.readableRecords(
                            Entry.body(chunk, 0).nioBuffer())
                    .firstBatch();
            batch.ensureValid();
            codecsSeen.add((int) batch.compressionType().id);
            List<Sample> read = new ArrayList<>();
            batch.forEach(record -> {
                assertThat(record.offset()).isEqualTo(500 + read.size());
                read.add(Sample.of(
                        record.timestamp(),
                        Utils.toNullableArray(record.key()),
                        Utils.toNullableArray(record.value()),
                        Stream.of(record.headers())
                                .map(h -> new RecordHeader(h.key(), h.value()))
                                .toList()));
            });
            assertThat(read).isEqualTo(samples);
            assertThat(batch.lastOffset()).isEqualTo(499 + samples.size());
            assertThat(batch.maxTimestamp()).isEqualTo(Sample.highest(samples));
            assertThat(batch.producerId()).isEqualTo(Sample.PRODUCER_ID);
            assertThat(batch.baseSequence()).isEqualTo(Sample.SEQUENCE);
            chunk.release();
        }
        assertThat(codecsSeen).contains(codec.id());
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void weReadKafkasBatches(String codec) {
        ChunkValidator validator = new ChunkValidator();
        for (int seed = 0; seed < 200; seed++) {
            List<Sample> samples = Sample.random(new Random(seed));
            ByteBuf chunk = writtenByKafka(codec, samples);

            assertThat(validator.validate(chunk, 0, chunk.writerIndex(), 1 << 20))
                    .isNull();
            assertThat(validator.highestTimestamp()).isEqualTo(Sample.highest(samples));
            assertThat(Sample.read(new RecordReader(), chunk, 0)).isEqualTo(samples);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void aLargeBatchIsReadFromEitherKindOfMemoryIntoEither(String codec) {
        Random random = new Random(1);
        for (int[] sizes : new int[][] {{2 << 20, 1 << 10}, {3 << 20, 2 << 20}, {9 << 20, 1 << 18}}) {
            byte[] value = new byte[sizes[0]];
            byte[] noise = new byte[sizes[1]];
            random.nextBytes(noise);
            System.arraycopy(noise, 0, value, random.nextInt(value.length - noise.length), noise.length);
            ByteBuf chunk = writtenByKafka(codec, new SimpleRecord[] {new SimpleRecord(1, value)});
            ByteBuf heap = Unpooled.buffer().writeZero(7).writeBytes(chunk, 0, chunk.writerIndex());
            ByteBuf direct = Unpooled.directBuffer().writeBytes(heap, 0, heap.writerIndex());
            ByteBuf composite = Unpooled.wrappedBuffer(
                    direct.retainedSlice(0, 200), direct.retainedSlice(200, direct.writerIndex() - 200));

            for (ByteBuf in : List.of(heap, heap.retain().asReadOnly(), direct, composite)) {
                assertThat(readsOffHeap(new RecordReader(), in, 7, value)).isFalse();
                assertThat(readsOffHeap(RecordReader.offHeap(), in, 7, value)).isTrue();
                in.release();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void checkingTheLargestBatchTakesLittleHeapAndKeepsNoDirectMemory(String codec) {
        byte[] value = new byte[Limits.MAX_RECORD_BYTES];
        ByteBuf chunk = writtenByKafka(codec, new SimpleRecord[] {new SimpleRecord(1, value)});
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        ChunkValidator validator = new ChunkValidator();
        long directBefore = directBytes();
        long heapBefore = threads.getCurrentThreadAllocatedBytes();

        assertThat(validator.validate(chunk, 0, chunk.writerIndex(), value.length))
                .isNull();

        assertThat(threads.getCurrentThreadAllocatedBytes() - heapBefore).isLessThan(value.length / 4);
        assertThat(directBytes() - directBefore).isLessThan(value.length / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy"})
    void aMutantOfAKafkaBatchIsRefusedOrReadable(String codec) {
        ChunkValidator validator = new ChunkValidator();
        int refused = 0;
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            ByteBuf batch = Entry.body(writtenByKafka(codec, Sample.random(random)), 0);
            int reach =
                    random.nextBoolean() ? Math.min(Batch.HEADER_BYTES + 24, batch.writerIndex()) : batch.writerIndex();
            batch.setByte(random.nextInt(Batch.HEADER_BYTES, reach), random.nextInt(256));
            if (random.nextInt(5) == 0) {
                batch.writerIndex(random.nextInt(Batch.HEADER_BYTES, batch.writerIndex()));
            }
            ByteBuf mutant = Sample.envelop(batch);

            if (validator.validate(mutant, 0, mutant.writerIndex(), 1 << 20) == null) {
                assertThat(Sample.read(new RecordReader(), mutant, 0))
                        .hasSize(Batch.recordCount(mutant, Chunk.ENVELOPE_BYTES));
            } else {
                refused++;
            }
        }
        assertThat(refused).isBetween(200, 999);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void aBatchThatDecompressesPastTheLimitIsRefused(String codec) {
        SimpleRecord[] records = new SimpleRecord[34];
        Arrays.fill(records, new SimpleRecord(1, new byte[1 << 20]));
        ByteBuf chunk = writtenByKafka(codec, records);

        Failure failure = new ChunkValidator().validate(chunk, 0, chunk.writerIndex(), 1 << 20);

        assertThat(failure.message()).contains("decompress to more than");
    }

    @Test
    void aGzipStreamOfCountlessEmptyMembersIsRefused() throws IOException {
        ByteArrayOutputStream empty = new ByteArrayOutputStream();
        new GZIPOutputStream(empty).close();
        ByteBuf batch = Unpooled.buffer()
                .writeBytes(Entry.body(writtenByKafka("gzip", Sample.random(new Random(1))), 0), Batch.HEADER_BYTES);
        IntStream.range(0, 100_000).forEach(i -> batch.writeBytes(empty.toByteArray()));
        ByteBuf chunk = Sample.envelop(batch);

        assertThat(new ChunkValidator()
                        .validate(chunk, 0, chunk.writerIndex(), 1 << 20)
                        .error())
                .isEqualTo(ErrorCode.INVALID_RECORDS);
    }

    @Test
    void keysHashAsKafkasDo() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            byte[] key = new byte[random.nextInt(40)];
            random.nextBytes(key);
            int streamlets = 1 + random.nextInt(1000);
            ByteBuffer buffer =
                    ByteBuffer.allocateDirect(50).position(3).put(key).flip().position(3);
            buffer.order(random.nextBoolean() ? java.nio.ByteOrder.BIG_ENDIAN : java.nio.ByteOrder.LITTLE_ENDIAN);

            assertThat(KeyHash.streamlet(buffer, streamlets))
                    .isEqualTo(Utils.toPositive(Utils.murmur2(key)) % streamlets);
            assertThat(buffer.position()).isEqualTo(3);
        }
    }

    private static boolean readsOffHeap(RecordReader reader, ByteBuf buffer, int chunk, byte[] onlyValue) {
        try (reader) {
            reader.wrap(buffer, chunk);
            assertThat(reader.next()).isTrue();
            ByteBuffer value = reader.records().nioBuffer(reader.valueIndex(), reader.valueLength());
            assertThat(value.mismatch(ByteBuffer.wrap(onlyValue))).isEqualTo(-1);
            assertThat(reader.next()).isFalse();
            return value.isDirect();
        }
    }

    private static long directBytes() {
        return ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                .metric()
                .usedDirectMemory();
    }

    private static ByteBuf writtenByKafka(String codec, List<Sample> samples) {
        return writtenByKafka(
                codec, samples.stream().map(KafkaCompatibilityTest::toKafka).toArray(SimpleRecord[]::new));
    }

    private static ByteBuf writtenByKafka(String codec, SimpleRecord[] records) {
        var compression = org.apache.kafka.common.compress.Compression.of(codec).build();
        MemoryRecords batch = MemoryRecords.withIdempotentRecords(
                compression, Sample.PRODUCER_ID, (short) 0, Sample.SEQUENCE, records);
        return Sample.envelop(Unpooled.wrappedBuffer(batch.buffer()));
    }

    private static SimpleRecord toKafka(Sample sample) {
        Header[] headers = sample.headers().stream()
                .map(h -> new org.apache.kafka.common.header.internals.RecordHeader(h.name(), h.value()))
                .toArray(Header[]::new);
        return new SimpleRecord(sample.timestamp(), Sample.bytes(sample.key()), Sample.bytes(sample.value()), headers);
    }
}
