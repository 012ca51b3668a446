package io.braid.internal.backup;

import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows what earlier runs may have lost, and keeps the {@link RunMarker} such that the next run knows it of this one.
 * Any thread may use it; the synchronized methods block.
 */
final class Losses {
    private static final Logger LOG = LoggerFactory.getLogger(Losses.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Disk disk;
    private final String bootId;
    private final Loop syncer;
    private final Health health;

    private volatile Register.Loss found = Register.Loss.ANYTHING;
    private volatile Register.Result recorded = new Register.Result(Long.MAX_VALUE, Long.MAX_VALUE);
    private volatile boolean marked;
    private volatile boolean retrying;
    private boolean begun;
    private boolean syncFailed;

    Losses(Disk disk, String bootId, Loop syncer, Health health) throws IOException {
        this.disk = disk;
        this.bootId = bootId;
        this.syncer = syncer;
        this.health = health;
        try {
            found = RunMarker.read(disk).lossIn(bootId);
        } catch (NoSuchFileException e) {
            LOG.debug("There is no {} in {}.", RunMarker.NAME, disk);
        } catch (MalformedException e) {
            LOG.error("{} in {} is damaged, so anything may have been lost: {}", RunMarker.NAME, disk, e.getMessage());
        } catch (IOException e) {
            BadFile.orThrow(e);
            LOG.error("Cannot read {} in {}, so anything may have been lost: {}", RunMarker.NAME, disk, e.toString());
        }
    }

    Register.Loss found() {
        return found;
    }

    /** Before the backup serves. The marker goes first, so that no crash hides that the fence is gone. */
    void discardFence(String name) throws IOException {
        found = Register.Loss.ANYTHING;
        removeMarker();
        disk.delete(name);
    }

    /** The coordinator has recorded the loss, so the marker may forget it. Only the first call does anything. */
    synchronized void begin(Register.Result registered) {
        if (!begun) {
            begun = true;
            recorded = registered;
            mark();
        }
    }

    /** Of a replica in which nothing wrong was seen. */
    Fence.Trust trust(long segmentId) {
        if (mayHaveLostFence(segmentId)) {
            return Fence.Trust.UNKNOWN;
        }
        return segmentId <= recorded.lostUnsyncedThrough() ? Fence.Trust.SYNCED : Fence.Trust.ALL;
    }

    boolean mayHaveLostFence(long segmentId) {
        long through = recorded.lostAnythingThrough();
        return through > 0 && segmentId <= through;
    }

    /** Whether the next run would learn of it if unsynced writes were lost now. */
    boolean isMarked() {
        return marked;
    }

    boolean cannotMark() {
        return retrying;
    }

    /** No later run could tell which bytes never reached the device, so this run leaves it no marker. */
    synchronized void onFailedSync() {
        health.onError();
        if (!syncFailed) {
            syncFailed = true;
            mark();
        }
    }

    /** Once the loops have stopped, and everything is synced. */
    synchronized void close() {
        try {
            if (begun || syncFailed) {
                store(true);
            }
        } catch (IOException e) {
            LOG.warn("Cannot update {} in {}: {}", RunMarker.NAME, disk, e.toString());
        }
    }

    private synchronized void mark() {
        try {
            store(false);
            marked = true;
            retrying = false;
        } catch (IOException e) {
            marked = false;
            if (!retrying) {
                LOG.error(
                        "The backup takes no writes until it can update {} in {}: {}",
                        RunMarker.NAME,
                        disk,
                        e.toString());
            }
            retrying = true;
            syncer.execute(() -> syncer.schedule(RETRY_NANOS, this::mark));
        }
    }

    private void store(boolean closed) throws IOException {
        if (syncFailed) {
            removeMarker();
        } else {
            new RunMarker(closed, bootId).write(disk);
        }
    }

    private void removeMarker() throws IOException {
        disk.delete(RunMarker.NAME);
        disk.syncDirectory();
    }
}
