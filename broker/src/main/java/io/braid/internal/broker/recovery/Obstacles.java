package io.braid.internal.broker.recovery;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Retries what holds a recovery up, and says so in the log once it has gone on for a while. */
final class Obstacles {
    private static final Logger LOG = LoggerFactory.getLogger(Obstacles.class);
    private static final long REPORT_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Tenure tenure;
    private final Backoff backoff;
    private long reportedNanos;

    Obstacles(Tenure tenure) {
        this.tenure = tenure;
        this.backoff = tenure.newBackoff();
        this.reportedNanos = tenure.core().loop().nanoTime();
    }

    void retry(Failure failure, Runnable step) {
        long now = tenure.core().loop().nanoTime();
        if (now - reportedNanos >= REPORT_INTERVAL_NANOS) {
            reportedNanos = now;
            LOG.warn("The recovery of log {} is waiting. {}", tenure.logId(), failure.message());
        }
        backoff.retry(tenure.guard(step));
    }
}
