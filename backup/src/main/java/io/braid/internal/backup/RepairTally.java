package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Counter;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what restores write, and logs it in summaries. It belongs to the repairer. */
final class RepairTally {
    private static final Logger LOG = LoggerFactory.getLogger(RepairTally.class);
    private static final long SUMMARY_SECONDS = 30;

    private final Loop repairer;
    private final Counter repairedBytes;
    private int replicas;

    RepairTally(Loop repairer, Counter repairedBytes) {
        this.repairer = repairer;
        this.repairedBytes = repairedBytes;
    }

    void onWritten(int bytes) {
        repairedBytes.increment(bytes);
    }

    void onRestored(ReplicaId id) {
        LOG.debug("Restored the replica of {}.", id);
        if (replicas++ == 0) {
            repairer.schedule(TimeUnit.SECONDS.toNanos(SUMMARY_SECONDS), () -> {
                LOG.info("Replicas restored in the last {} s: {}.", SUMMARY_SECONDS, replicas);
                replicas = 0;
            });
        }
    }
}
