package io.braid.internal.jmh;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.ReadLane;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Finds a random offset of a random lane in a full replica, and reads its chunk from the page cache. An operation is a
 * lookup.
 */
public class IndexBenchmark extends Microbenchmark {
    private static final int LANES = 1000;
    private static final int CHUNK_BYTES = 1024;

    /** Enough at once that the reader's thread seldom has to be woken. */
    private static final int LOOKUPS = 256;

    /** An open replica has its index on the heap, and a sealed one in its file. */
    @Param({"false", "true"})
    public boolean sealed;

    private final CallerLoop loop = new CallerLoop();
    private final Answers<ReadLane.Result> answers = new Answers<>(loop);
    private final Chunks chunks = new Chunks(CHUNK_BYTES, LANES);
    private TemporaryBackup backup;

    @Setup
    public void start() throws IOException {
        backup = new TemporaryBackup(loop);
        Chunks.Run[] writes = chunks.cut(Integer.MAX_VALUE);
        while (backup.hasRoomFor(chunks)) {
            chunks.advance();
            backup.append(chunks, writes);
        }
        if (sealed) {
            backup.seal();
        }
    }

    @TearDown
    public void stop() throws IOException {
        backup.close();
        chunks.close();
    }

    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    public void lookUp() {
        for (int i = 0; i < LOOKUPS; i++) {
            int lane = loop.random().nextInt(LANES);
            backup.read(Chunks.laneId(lane), loop.random().nextLong(chunks.nextOffset(lane)), answers.expect());
        }
        if (answers.awaitAll() != (long) LOOKUPS * Entry.length(chunks.bytes(), 0)) {
            throw new IllegalStateException("Not every lookup has found one chunk.");
        }
    }
}
