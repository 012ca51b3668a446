package io.braid.internal.client.consumer;

import io.braid.client.BraidException;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The way from the loop to the polling thread, and the count of the bytes that are on it. */
final class DeliveryQueue {
    private final Loop loop;
    private final Runnable onRoom;
    private final ArrayDeque<Delivery> queue = new ArrayDeque<>();
    private long bytes;
    /** The loop waits for {@link #bytes} to fall below this, or 0. */
    private long awaitedBytes;

    private @Nullable BraidException outage;
    private Runnable onNews = () -> {};
    private boolean wokenUp;
    private volatile boolean closed;

    /** {@code onRoom} is run on the loop, once after each time that {@link #hasRoom} has said no. */
    DeliveryQueue(Loop loop, Runnable onRoom) {
        this.loop = loop;
        this.onRoom = onRoom;
    }

    synchronized void add(Delivery delivery) {
        if (closed) {
            delivery.chunks().release();
            return;
        }
        bytes += delivery.heapBytes();
        queue.add(delivery);
        notifyAll();
        onNews.run();
    }

    synchronized boolean hasRoom(long limitBytes) {
        awaitedBytes = bytes < limitBytes ? 0 : limitBytes;
        return bytes < limitBytes;
    }

    /** Sets what the next poll throws, or withdraws it. It does not queue: it could be stale by its turn. */
    synchronized void setOutage(@Nullable BraidException failure) {
        outage = failure;
        notifyAll();
        onNews.run();
    }

    synchronized void setListener(Runnable listener) {
        onNews = listener;
    }

    /** Waits for the next delivery. Returns null after the time, a wake-up or closing, and throws an outage. */
    synchronized @Nullable Delivery await(long waitNanos) {
        long deadlineNanos = loop.nanoTime() + waitNanos;
        long leftNanos = waitNanos;
        while (queue.isEmpty() && outage == null && !closed && leftNanos > 0) {
            if (wokenUp) {
                wokenUp = false;
                return null;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            } catch (InterruptedException e) {
                throw Errors.interrupted();
            }
            leftNanos = deadlineNanos - loop.nanoTime();
        }
        BraidException failure = outage;
        if (failure != null) {
            outage = null;
            throw Errors.copyOf(failure);
        }
        return queue.poll();
    }

    synchronized @Nullable Delivery poll() {
        return queue.poll();
    }

    synchronized int size() {
        return queue.size();
    }

    /** Ends the life of a delivery that was taken from here. */
    synchronized void release(Delivery delivery) {
        bytes -= delivery.heapBytes();
        delivery.chunks().release();
        if (bytes < awaitedBytes) {
            awaitedBytes = 0;
            loop.execute(onRoom);
        }
    }

    synchronized void wakeUp() {
        wokenUp = true;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        outage = null;
        queue.forEach(delivery -> delivery.chunks().release());
        queue.clear();
        notifyAll();
    }

    boolean isClosed() {
        return closed;
    }
}
