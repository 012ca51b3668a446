package io.braid.internal.jmh;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.Segment;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.netty.buffer.ByteBuf;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Copies chunks into their lanes' segments, in memory that is full and being reused. An operation is a record. */
public class LaneBenchmark extends Microbenchmark {
    private static final int LANES = 16;

    @Param({"1024", "65536"})
    public int chunkBytes;

    private final Core core = InstantPeers.newCore(new CallerLoop());
    private Chunks chunks;
    private Lanes lanes;

    @Setup
    public void start() {
        chunks = new Chunks(chunkBytes, LANES);
        lanes = chunks.newLanes(core);
    }

    /** A round is long enough for JMH to time it by itself. */
    @Setup(Level.Invocation)
    public void nextRound() {
        chunks.advance();
    }

    @TearDown
    public void stop() {
        chunks.checkStoredIn(lanes);
        core.memory().close();
        chunks.close();
    }

    @Benchmark
    @OperationsPerInvocation(Chunks.RECORDS)
    public void append() {
        ByteBuf bytes = chunks.bytes();
        for (int chunk = 0; chunk < bytes.writerIndex(); chunk += Entry.length(bytes, chunk)) {
            Lane lane = requireNonNull(lanes.get(Chunk.laneId(bytes, chunk)));
            Segment segment = requireNonNull(lanes.append(lane, bytes, chunk, Chunks.TIMESTAMP, 1, Chunks.TIMESTAMP));
            lane.confirm(segment.nextOffset(), 1);
            segment.unpin();
        }
    }
}
