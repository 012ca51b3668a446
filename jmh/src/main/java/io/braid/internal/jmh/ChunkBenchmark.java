package io.braid.internal.jmh;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.ChunkValidator;
import io.braid.internal.protocol.batch.RecordReader;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The chunk format, as a producer, a broker and a consumer each use it. An operation is a record. */
@OperationsPerInvocation(Chunks.RECORDS)
public class ChunkBenchmark extends Microbenchmark {
    @Param({"1024", "65536"})
    public int chunkBytes;

    private final ChunkValidator validator = new ChunkValidator();
    private final EntryChecksum checksum = new EntryChecksum();
    private final RecordReader reader = new RecordReader();
    private ByteBuf target;
    private Chunks chunks;

    @Setup
    public void start() {
        chunks = new Chunks(chunkBytes, 1);
        target = Unpooled.buffer(Chunk.ENVELOPE_BYTES + chunkBytes);
    }

    @TearDown
    public void stop() {
        reader.close();
        target.release();
        chunks.close();
    }

    @Benchmark
    public void encode(Blackhole sink) {
        for (int left = Chunks.RECORDS; left > 0; left -= chunks.recordsPerChunk()) {
            sink.consume(chunks.encode(target, Math.min(left, chunks.recordsPerChunk())));
        }
    }

    @Benchmark
    public void validate() {
        ByteBuf bytes = chunks.bytes();
        for (int chunk = 0; chunk < bytes.writerIndex(); chunk += Entry.length(bytes, chunk)) {
            Failure invalid = validator.validate(bytes, chunk, bytes.writerIndex(), Limits.DEFAULT_MAX_RECORD_BYTES);
            if (invalid != null) {
                fail(invalid);
            }
        }
    }

    @Benchmark
    public void decode(Blackhole sink) {
        ByteBuf bytes = chunks.bytes();
        for (int chunk = 0; chunk < bytes.writerIndex(); chunk += Entry.length(bytes, chunk)) {
            String fault = checksum.fault(bytes, chunk, bytes.writerIndex());
            if (fault != null) {
                throw new IllegalStateException("A chunk is not intact: " + fault + ".");
            }
            reader.wrap(bytes, chunk);
            while (reader.next()) {
                sink.consume(reader.offset());
                sink.consume(reader.timestamp());
                sink.consume(reader.records().getByte(reader.valueIndex()));
            }
        }
    }
}
