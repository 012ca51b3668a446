package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that a loop is stuck in a call to the disk, by giving it a task and seeing whether it gets there. It judges
 * progress, not the queue, so overload, which all backups share, does not count. Any thread may use it.
 */
final class StallWatch {
    private static final Logger LOG = LoggerFactory.getLogger(StallWatch.class);
    private static final long LIMIT_SECONDS = 60;

    /** The most that counts between two questions, so that a pause of the process is not held against the disk. */
    private static final long LONGEST_STEP_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Loop loop;
    private final String call;
    private boolean probing;
    private boolean stalled;
    private long askedNanos;
    private long stuckNanos;

    StallWatch(Loop loop, String call) {
        this.loop = loop;
        this.call = call;
    }

    /** To be asked about once a second. */
    synchronized boolean isStalled() {
        long now = loop.nanoTime();
        if (probing) {
            stuckNanos += Math.min(now - askedNanos, LONGEST_STEP_NANOS);
        } else {
            probing = true;
            loop.execute(this::onReached);
        }
        askedNanos = now;
        if (!stalled && stuckNanos >= TimeUnit.SECONDS.toNanos(LIMIT_SECONDS)) {
            stalled = true;
            LOG.error("The disk has held a {} for {} s, so the backup takes no new replicas.", call, LIMIT_SECONDS);
        }
        return stalled;
    }

    /** The loop has finished a call, however many are still queued. */
    synchronized void onProgress() {
        stuckNanos = 0;
        stalled = false;
    }

    private synchronized void onReached() {
        probing = false;
        onProgress();
    }
}
