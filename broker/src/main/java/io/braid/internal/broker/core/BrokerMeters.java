package io.braid.internal.broker.core;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;

/** A broker's meters. They are lock-free, and are bumped per request or write, never per record. */
public final class BrokerMeters {
    public static final String RECORDS = "braid.broker.appended.records";
    public static final String APPENDED_BYTES = "braid.broker.appended.bytes";
    public static final String FETCHED_BYTES = "braid.broker.fetched.bytes";
    public static final String PRODUCE_TIME = "braid.broker.produce";

    public final Counter chunks;
    public final Counter records;
    public final Counter bytes;
    public final Counter duplicates;
    public final Counter refusedChunks;
    public final Counter fetchedBytes;
    public final Counter replicationWrites;
    public final Counter replicaReads;
    public final Counter replayedBytes;
    public final Counter rewrittenBytes;
    public final Counter cleanedBytes;
    public final Counter logsBetweenCores;
    public final DistributionSummary chunksPerWrite;
    public final Timer produceTime;
    public final Timer replicationTime;
    public final Timer recoveryTime;

    public BrokerMeters(MeterRegistry registry) {
        chunks = counter(registry, "braid.broker.chunks", "Chunks that producers have sent");
        records = counter(registry, RECORDS, "Records appended to lanes");
        bytes = counter(registry, APPENDED_BYTES, "Bytes of chunks appended to lanes, for one copy");
        duplicates =
                counter(registry, "braid.broker.duplicate.chunks", "Chunks that were sent again, and not stored again");
        refusedChunks =
                counter(registry, "braid.broker.refused.chunks", "Chunks that were refused, for good or for a retry");
        fetchedBytes = counter(registry, FETCHED_BYTES, "Bytes of chunks sent to consumers");
        replicationWrites =
                counter(registry, "braid.broker.replication.writes", "Writes to a log's backups, each counted once");
        replicaReads =
                counter(registry, "braid.broker.replica.reads", "Reads from replicas, for what is not in memory");
        replayedBytes = counter(registry, "braid.broker.replayed.bytes", "Bytes that recoveries have replayed");
        rewrittenBytes =
                counter(registry, "braid.broker.rewritten.bytes", "Bytes that the cleaner has copied to new segments");
        cleanedBytes =
                counter(registry, "braid.broker.cleaned.bytes", "Bytes that the cleaner has freed, for one copy");
        logsBetweenCores = counter(registry, "braid.placement.moved.logs", "Logs that have moved to an idler core");
        chunksPerWrite = DistributionSummary.builder("braid.broker.replication.write.chunks")
                .description("Chunks in a write to a log's backups")
                .serviceLevelObjectives(1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096)
                .register(registry);
        produceTime = timer(registry, PRODUCE_TIME, "Time from a produce request's arrival to its answer");
        replicationTime = timer(registry, "braid.broker.replication", "Time until all backups have confirmed a write");
        recoveryTime = timer(
                registry, "braid.broker.recovery", "Time to take a log over, after a failure, a restart or a move");
    }

    private static Counter counter(MeterRegistry registry, String name, String description) {
        return Counter.builder(name).description(description).register(registry);
    }

    private static Timer timer(MeterRegistry registry, String name, String description) {
        return Timer.builder(name).description(description).register(registry);
    }
}
