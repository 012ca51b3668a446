package io.braid.internal.backup;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the bytes of the replicas' files, and decides who may add to them. The last part of the limit, and of the
 * device, is a reserve for the work that frees space. Any thread may use it, and never waits for the disk.
 */
final class Space {
    private static final Logger LOG = LoggerFactory.getLogger(Space.class);
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int RESERVE_DIVISOR = 20;
    private static final long LARGEST_SHARE_BYTES = 4L << 30;
    private static final int RESERVE_SEGMENTS = 4;

    /** How far a claim may go. */
    enum Use {
        /** It must start before the reserve, so that a refusal always comes with {@link #isFull}. */
        CHUNKS,
        /** It must end before the reserve. */
        RESTORE,
        /** It may take all of the reserve. */
        UPKEEP
    }

    /** What the count of used bytes may reach, and how much of that is the reserve. */
    private record Bound(long bytes, long reserveBytes) {
        long ordinaryBytes() {
            return bytes - reserveBytes;
        }
    }

    private final BackupConfig config;
    private final Disk disk;
    private final Loop syncer;
    private final Bound limit;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicBoolean measuring = new AtomicBoolean();
    private volatile Bound device = new Bound(0, 0);
    private volatile long measuredNanos;
    private boolean unmeasurable;
    private boolean full;

    /** {@link #measure} follows, once the files that are there have been counted. */
    Space(BackupConfig config, Disk disk, Loop syncer) {
        this.config = config;
        this.disk = disk;
        this.syncer = syncer;
        long limitBytes = config.diskLimitBytes() == 0 ? Long.MAX_VALUE : config.diskLimitBytes();
        this.limit = new Bound(limitBytes, reserveOf(limitBytes));
    }

    long usedBytes() {
        return usedBytes.get();
    }

    /** With the reserve. */
    long freeBytes() {
        return Math.max(0, Math.min(limit.bytes, device().bytes) - usedBytes());
    }

    /** From an eighth of the reserve before it, until a quarter of the reserve is free before it again. */
    synchronized boolean isFull() {
        Bound nearest = nearest();
        long roomBytes = nearest.ordinaryBytes() - usedBytes();
        boolean wasFull = full;
        full = roomBytes <= nearest.reserveBytes / (wasFull ? 4 : 8);
        if (full && !wasFull) {
            LOG.warn("{} Delete or trim streams, or add space.", refusal().message());
        } else if (wasFull && !full) {
            LOG.info("Backup {} has room for records again.", config.nodeId());
        }
        return full;
    }

    /** Counts {@code bytes} more, unless they do not fit. */
    boolean claim(long bytes, Use use) {
        long ordinaryBytes = nearest().ordinaryBytes();
        long most = use == Use.RESTORE ? ordinaryBytes : Math.min(limit.bytes, device.bytes);
        long used;
        do {
            used = usedBytes();
            if (bytes > most - used || (use == Use.CHUNKS && used >= ordinaryBytes)) {
                return false;
            }
        } while (!usedBytes.compareAndSet(used, used + bytes));
        return true;
    }

    /** Counts a change that needs no leave, such as a deletion. */
    void add(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    Failure refusal() {
        return ErrorCode.DISK_FULL.because("Backup " + config.nodeId() + " is full: it has "
                + Units.formatBytes(freeBytes()) + " left "
                + (limit.equals(nearest()) ? "of disk.limit" : "on its device")
                + ", and keeps a reserve of " + Units.formatBytes(nearest().reserveBytes) + ".");
    }

    /** Blocks: on the syncer, or before the backup serves. Between two measurements the count follows the device. */
    void measure() {
        long used = usedBytes();
        try {
            device = new Bound(used + disk.freeBytes(), reserveOf(disk.capacityBytes()));
            unmeasurable = false;
        } catch (IOException e) {
            if (!unmeasurable) {
                LOG.warn("Cannot measure the free space in {}, so it counts as full: {}", disk, e.toString());
            }
            unmeasurable = true;
            long reserveBytes = Math.max(device.reserveBytes, config.virtualSegmentBytes());
            device = new Bound(used + reserveBytes, reserveBytes);
        }
        measuredNanos = syncer.nanoTime();
        measuring.set(false);
    }

    private Bound nearest() {
        Bound measured = device();
        return measured.ordinaryBytes() < limit.ordinaryBytes() ? measured : limit;
    }

    private Bound device() {
        if (syncer.nanoTime() - measuredNanos >= FRESH_NANOS && measuring.compareAndSet(false, true)) {
            syncer.execute(this::measure);
        }
        return device;
    }

    private long reserveOf(long totalBytes) {
        long share = Math.min(totalBytes / RESERVE_DIVISOR, LARGEST_SHARE_BYTES);
        return Math.min(totalBytes / 2, Math.max(share, (long) RESERVE_SEGMENTS * config.virtualSegmentBytes()));
    }
}
