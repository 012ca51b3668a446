package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The disk's free bytes as last measured. Asking starts a new measurement when that is a second old. */
final class FreeSpace {
    private static final Logger LOG = LoggerFactory.getLogger(FreeSpace.class);
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Disk disk;
    private final Loop syncer;
    private final AtomicBoolean measuring = new AtomicBoolean();
    private volatile long bytes;
    private volatile long measuredNanos;

    FreeSpace(Disk disk, Loop syncer) {
        this.disk = disk;
        this.syncer = syncer;
        measure();
    }

    long bytes() {
        if (syncer.nanoTime() - measuredNanos >= FRESH_NANOS && measuring.compareAndSet(false, true)) {
            syncer.execute(this::measure);
        }
        return bytes;
    }

    private void measure() {
        try {
            bytes = disk.freeBytes();
        } catch (IOException e) {
            if (bytes > 0) {
                LOG.warn("Cannot measure the free space in {}, so it counts as full: {}", disk, e.toString());
            }
            bytes = 0;
        }
        measuredNanos = syncer.nanoTime();
        measuring.set(false);
    }
}
