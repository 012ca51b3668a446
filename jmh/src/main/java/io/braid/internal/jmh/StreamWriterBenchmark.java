package io.braid.internal.jmh;

import io.braid.client.Braid;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Appends to a real node as fast as it takes the records. An operation is a record. */
@Warmup(iterations = 5, time = 1)
public class StreamWriterBenchmark extends Microbenchmark {
    @Param({"1024", "65536"})
    public int chunkBytes;

    /** Whether the node is in this process, so that its allocation counts too. */
    @Param({"false", "true"})
    public boolean withNode;

    private OneNode node;
    private Braid braid;
    private Feed feed;

    @Setup
    public void start() throws IOException {
        node = withNode ? OneNode.inThisProcess() : OneNode.inAnotherProcess();
        braid = node.connect();
        feed = new Feed(braid, chunkBytes);
    }

    /** JMH's allocation count covers this, so the records that were still buffered are counted in full. */
    @TearDown(Level.Iteration)
    public void flush() {
        feed.flush();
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
    public void append() {
        feed.append(Chunks.RECORDS);
    }
}
