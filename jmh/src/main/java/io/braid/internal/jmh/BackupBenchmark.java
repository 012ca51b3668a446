package io.braid.internal.jmh;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A backup verifies chunks, writes them to a file, indexes them and confirms. An operation is a record. */
public class BackupBenchmark extends Microbenchmark {
    private static final int LANES = 16;

    @Param({"1024", "65536"})
    public int chunkBytes;

    @Param({"16384", "1048576"})
    public int writeBytes;

    private TemporaryBackup backup;
    private Chunks chunks;
    private Chunks.Run[] writes;

    @Setup
    public void start() throws IOException {
        backup = new TemporaryBackup(new CallerLoop());
        chunks = new Chunks(chunkBytes, LANES);
        writes = chunks.cut(writeBytes);
    }

    /** A round is long enough for JMH to time it by itself. */
    @Setup(Level.Invocation)
    public void nextRound() {
        chunks.advance();
    }

    @TearDown
    public void stop() throws IOException {
        backup.close();
        chunks.close();
    }

    @Benchmark
    @OperationsPerInvocation(Chunks.RECORDS)
    public void append() {
        backup.append(chunks, writes);
    }
}
