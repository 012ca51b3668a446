package io.braid.internal.backup;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Syncs one open replica on the syncer, and tells those who wait. At most one sync is under way, and it serves
 * everything written before it starts. Unless a method says otherwise, it belongs to the log's writer.
 */
final class ReplicaSync {
    private record Waiter(int length, boolean urgent, Runnable then) {}

    private final Storage storage;
    private final Loop writer;
    private final Replica replica;
    private final Eviction eviction;
    private List<Waiter> waiters = new ArrayList<>();
    private ReplicaFile.@Nullable Lease lease;
    private Loop.@Nullable Timer timer;
    private int syncedLength;
    private int unsyncedBytes;
    private boolean running;
    private boolean due;

    // The syncer sets these.
    private boolean directorySynced;
    private volatile @Nullable Failure failure;

    ReplicaSync(Storage storage, Loop writer, Replica replica, Eviction eviction) {
        this.storage = storage;
        this.writer = writer;
        this.replica = replica;
        this.eviction = eviction;
    }

    /** Once a sync has failed, nothing more is known to be on disk, and none is tried again. */
    @Nullable
    Failure failure() {
        return failure;
    }

    int syncedLength() {
        return Math.min(syncedLength, replica.length());
    }

    /** The handle to write to. It stays open until those writes are synced. */
    DiskFile hold(boolean create) throws IOException {
        if (lease == null) {
            lease = create ? replica.file().create() : replica.file().lease();
        }
        return lease.file();
    }

    /** The caller follows this with {@link #soon} or {@link #await}. */
    void onWritten(int bytes) {
        setUnsyncedBytes(unsyncedBytes + bytes);
    }

    /** Makes sure of a sync within the window. */
    void soon() {
        if (timer == null) {
            timer = writer.schedule(storage.config().syncWindow().toNanos() / 2, () -> {
                timer = null;
                now();
            });
        }
    }

    /** Runs {@code then} when {@code length} bytes are synced, or all that a cut has left, or a sync has failed. */
    void await(int length, boolean urgent, Runnable then) {
        if (isOver(length)) {
            then.run();
            return;
        }
        waiters.add(new Waiter(length, urgent, then));
        if (!urgent) {
            soon();
        } else if (!running) {
            now();
        }
    }

    void now() {
        due = running;
        if (!running) {
            running = true;
            cancelTimer();
            storage.threads().syncer().execute(() -> {
                int length = replica.length();
                boolean synced = sync();
                writer.execute(() -> {
                    running = false;
                    if (synced) {
                        eviction.onSynced(length);
                    }
                    update(synced ? length : 0);
                });
            });
        }
    }

    /** Takes in that {@code length} bytes are synced, and that the replica may have been cut or a sync have failed. */
    void update(int length) {
        syncedLength = Math.max(syncedLength, length);
        setUnsyncedBytes(failure == null ? Math.min(unsyncedBytes, replica.length() - syncedLength()) : 0);
        List<Waiter> earlier = waiters;
        waiters = new ArrayList<>();
        boolean urgent = false;
        for (Waiter waiter : earlier) {
            if (isOver(waiter.length)) {
                waiter.then.run();
            } else {
                waiters.add(waiter);
                urgent |= waiter.urgent;
            }
        }
        if (unsyncedBytes == 0 && waiters.isEmpty()) {
            rest();
        } else if (urgent || due) {
            now();
        } else {
            soon();
        }
    }

    /** Blocks, on the syncer or once the loops have stopped. Returns whether it succeeded. */
    boolean sync() {
        if (failure != null) {
            return false;
        }
        try (ReplicaFile.Lease own = replica.file().lease()) {
            long startNanos = writer.nanoTime();
            own.file().sync();
            storage.syncs().record(writer.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
            storage.health().onSynced();
            if (!directorySynced) {
                storage.disk().syncDirectory();
                directorySynced = true;
            }
            return true;
        } catch (IOException e) {
            storage.losses().onFailedSync();
            failure = replica.onFailedSync(e);
            return false;
        }
    }

    /** Blocks, once the loops have stopped. */
    void close() {
        if (unsyncedBytes > 0 || running) {
            sync();
            setUnsyncedBytes(0);
        }
    }

    private boolean isOver(int length) {
        return failure != null || syncedLength >= Math.min(length, replica.length());
    }

    private void rest() {
        due = false;
        cancelTimer();
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private void setUnsyncedBytes(int bytes) {
        storage.unsyncedBytes().addAndGet(bytes - unsyncedBytes);
        unsyncedBytes = bytes;
    }
}
