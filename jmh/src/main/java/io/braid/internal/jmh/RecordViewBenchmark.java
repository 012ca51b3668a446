package io.braid.internal.jmh;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.client.Start;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Reads a stream again and again from a real node in another process. An operation is a record. */
@Warmup(iterations = 5, time = 1)
public class RecordViewBenchmark extends Microbenchmark {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Param({"1024", "65536"})
    public int chunkBytes;

    /** The consumer seeks back after this many, at a cost that is part of the result. */
    @Param("1000000")
    public int storedRecords;

    private OneNode node;
    private Braid braid;
    private Consumer consumer;
    private int unread;
    private long digest;
    private final RecordHandler handler = this::onRecord;

    @Setup
    public void start() throws IOException {
        node = OneNode.inAnotherProcess();
        braid = node.connect();
        Feed feed = new Feed(braid, chunkBytes);
        feed.append(storedRecords);
        feed.flush();
        consumer = braid.consumer().streams(Feed.STREAM).build();
        unread = storedRecords;
    }

    @TearDown
    public void stop() {
        try {
            braid.close();
        } finally {
            node.close();
        }
    }

    @Benchmark
    @OperationsPerInvocation(Chunks.RECORDS)
    public long read() {
        for (int wanted = Chunks.RECORDS; wanted > 0; ) {
            if (unread == 0) {
                consumer.seek(Start.earliest());
                unread = storedRecords;
            }
            int records = consumer.poll(PATIENCE, wanted, handler);
            if (records == 0) {
                throw new IllegalStateException("The last " + unread + " records did not come.");
            }
            wanted -= records;
            unread -= records;
        }
        return digest;
    }

    private void onRecord(RecordView record) {
        ByteBuffer value = requireNonNull(record.value());
        digest += record.offset() + record.timestamp() + value.get(value.position());
    }
}
