package io.braid.node.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.braid.client.Braid;
import io.braid.client.ChunkListener;
import io.braid.client.Consumer;
import io.braid.client.Producer;
import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.client.SendException;
import io.braid.client.StreamWriter;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The smallest object takes 16 bytes, so a path that stays far below that per record allocates per request at most. */
@ExtendWith(SharedCluster.class)
class AllocationTest implements ChunkListener, RecordHandler {
    private static final int RECORDS = 200_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final AtomicLong stored = new AtomicLong();
    private volatile long ioThreadId;
    private long nextValue;

    @Test
    void appendingAndViewingAllocateNothingPerRecord(Braid braid) {
        braid.admin().createStream("lean");
        Producer producer = braid.producer().bufferBytes(4 << 20).build();
        StreamWriter writer = producer.writer("lean", this);
        ByteBuffer key = ByteBuffer.allocate(8);
        ByteBuffer value = ByteBuffer.allocateDirect(100);
        Runnable write = () -> {
            for (long i = stored.get(), end = i + RECORDS; i < end; i++) {
                writer.append(key, value.putLong(0, i));
            }
            producer.flush();
        };
        write.run();
        write.run();
        assertThat(bytesPerRecord(write)).isLessThan(4);

        Consumer consumer =
                braid.consumer().streams("lean").bufferBytes(4 << 20).build();
        Runnable read = () -> {
            for (int left = RECORDS; left > 0; ) {
                left -= consumer.poll(Duration.ofMinutes(1), left, this);
            }
        };
        read.run();
        read.run();
        assertThat(bytesPerRecord(read)).isLessThan(4);
        assertThat(nextValue).isEqualTo(3L * RECORDS).isEqualTo(stored.get());
    }

    @Override
    public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {
        ioThreadId = Thread.currentThread().getId();
        stored.addAndGet(records);
    }

    @Override
    public void onFailed(String stream, int streamlet, int records, SendException failure) {
        // The flush throws it.
    }

    @Override
    public void onRecord(RecordView record) {
        if (record.key().remaining() != 8 || record.value().getLong() != nextValue++) {
            throw new AssertionError("The record at " + record.offset() + " is not the one that was written.");
        }
    }

    /** On this thread and the I/O thread together. */
    private double bytesPerRecord(Runnable work) {
        long[] threads = {Thread.currentThread().getId(), ioThreadId};
        long before = LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum();
        work.run();
        return (double) (LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum() - before) / RECORDS;
    }
}
