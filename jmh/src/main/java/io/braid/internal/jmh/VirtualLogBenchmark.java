package io.braid.internal.jmh;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Appender;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.DecisionFollower;
import io.braid.internal.broker.log.Enlistments;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Produce;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A broker's append path, from a request's section to its acknowledgement: validation, lanes, references, and the
 * batching of all its chunks into one write for each of three backups. An operation is a record.
 */
public class VirtualLogBenchmark extends Microbenchmark {
    private static final int LANES = 16;

    @Param({"1024", "65536"})
    public int chunkBytes;

    @Param({"16384", "1048576"})
    public int writeBytes;

    private final CallerLoop loop = new CallerLoop();
    private final Core core = InstantPeers.newCore(loop);
    private final Tenure tenure = new Tenure(core, 1, 1);
    private final Answers<Produce.Result> answers = new Answers<>(loop);
    private Chunks chunks;
    private Chunks.Run[] sections;
    private Lanes lanes;
    private Appender appender;

    @Setup
    public void start() {
        chunks = new Chunks(chunkBytes, LANES);
        sections = chunks.cut(writeBytes);
        lanes = chunks.newLanes(core);
        VirtualLog log = new VirtualLog(tenure, Durability.REPLICATED, new Chain(), List.of(), 0);
        DecisionFollower decisions = new DecisionFollower(tenure, lanes.transactions(), log);
        appender = new Appender(tenure, lanes, log, new Enlistments(tenure, lanes, decisions));
    }

    /** A round is long enough for JMH to time it by itself. */
    @Setup(Level.Invocation)
    public void nextRound() {
        chunks.advance();
    }

    @TearDown
    public void stop() {
        chunks.checkStoredIn(lanes);
        tenure.end();
        core.memory().close();
        chunks.close();
    }

    @Benchmark
    @OperationsPerInvocation(Chunks.RECORDS)
    public void append() {
        for (Chunks.Run section : sections) {
            appender.append(chunks.retain(section), section.chunks(), answers.expect());
            answers.awaitAll();
        }
    }
}
