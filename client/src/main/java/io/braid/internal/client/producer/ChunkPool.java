package io.braid.internal.client.producer;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBufAllocator;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A producer's memory: chunks in sizes that double up to the full one, under a budget. For any thread.
 *
 * <p>A request is granted whenever the budget is not yet spent, so a record of any size gets its turn, and the budget
 * is exceeded by one chunk at most.
 */
final class ChunkPool {
    private static final int SMALLEST_BYTES = 256;
    /** About what a chunk's objects take beside its bytes. */
    private static final int OVERHEAD_BYTES = 160;
    /** A waiting sender looks this often for less room than would wake it, and for the producer's closing. */
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final ByteBufAllocator allocator;
    private final Runnable onExhausted;
    private final int fullBytes;
    private final long budgetBytes;
    /** By the number of times that the full size is halved. */
    private final @Nullable PendingChunk[] free;

    private long usedBytes;
    private long freeBytes;
    private volatile boolean exhausted;

    /** {@code onExhausted} runs when a sender is first refused, and must not wait. */
    ChunkPool(Loop loop, ProducerSettings settings, Runnable onExhausted) {
        this.allocator = loop.allocator();
        this.onExhausted = onExhausted;
        this.fullBytes = Chunk.ENVELOPE_BYTES + settings.chunkBytes();
        this.budgetBytes = settings.bufferBytes();
        this.free = new PendingChunk[halvings(1) + 1];
    }

    /** The size of a full chunk, with its envelope. */
    int fullBytes() {
        return fullBytes;
    }

    synchronized long usedBytes() {
        return usedBytes;
    }

    /** Whether a sender has been refused, and little has been given back since. */
    boolean isExhausted() {
        return exhausted;
    }

    /** A chunk that holds at least {@code bytes}, or null when the budget is spent and {@code force} is false. */
    @Nullable
    PendingChunk take(int bytes, boolean force) {
        int halvings = halvings(bytes);
        int capacity = Math.max(bytes, fullBytes >> halvings);
        synchronized (this) {
            if (!force && isSpent()) {
                return null;
            }
            usedBytes += capacity + OVERHEAD_BYTES;
            if (capacity <= fullBytes && free[halvings] != null) {
                return pop(halvings);
            }
            shed();
        }
        return new PendingChunk(allocator, capacity);
    }

    synchronized void give(PendingChunk chunk, boolean reusable) {
        if (reusable && chunk.capacity() <= fullBytes) {
            int halvings = halvings(chunk.capacity());
            chunk.reset();
            chunk.next = free[halvings];
            free[halvings] = chunk;
            freeBytes += chunk.capacity() + OVERHEAD_BYTES;
        }
        unreserve(chunk.capacity() + OVERHEAD_BYTES);
    }

    /** Takes bytes from the budget for something other than a chunk, unless it is spent. */
    synchronized boolean reserve(long bytes) {
        if (isSpent()) {
            return false;
        }
        usedBytes += bytes;
        return true;
    }

    /** Wakes senders only for an eighth of the budget, so that each wake-up is worth many chunks. */
    synchronized void unreserve(long bytes) {
        usedBytes -= bytes;
        if (exhausted && usedBytes <= budgetBytes - budgetBytes / 8) {
            exhausted = false;
            notifyAll();
        }
    }

    /** May return early, and without room. */
    @SuppressWarnings("WaitNotInLoop") // The caller's loop tries to append again.
    synchronized void awaitRoom(long nanos) throws InterruptedException {
        if (exhausted) {
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(nanos, LOOK_NANOS));
        }
    }

    synchronized void dropFree() {
        Arrays.fill(free, null);
        freeBytes = 0;
    }

    private boolean isSpent() {
        if (usedBytes < budgetBytes) {
            return false;
        }
        if (!exhausted) {
            exhausted = true;
            onExhausted.run();
        }
        return true;
    }

    /** Lets go of free chunks of other sizes, so that the pool follows a change in the load and stays bounded. */
    private void shed() {
        for (int halvings = 0; halvings < free.length; halvings++) {
            while (free[halvings] != null && usedBytes + freeBytes > budgetBytes + budgetBytes / 4) {
                pop(halvings);
            }
        }
    }

    private PendingChunk pop(int halvings) {
        PendingChunk chunk = requireNonNull(free[halvings]);
        free[halvings] = chunk.next;
        chunk.next = null;
        freeBytes -= chunk.capacity() + OVERHEAD_BYTES;
        return chunk;
    }

    private int halvings(int bytes) {
        int halvings = 0;
        while (fullBytes >> (halvings + 1) >= Math.max(bytes, SMALLEST_BYTES)) {
            halvings++;
        }
        return halvings;
    }
}
