package io.braid.internal.client.member;

import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;

/** How the loop and other threads rouse a member's poll, and how the loop knows that polls go on. For any thread. */
final class Bell {
    private final Loop loop;
    private final BraidConsumer consumer;
    private volatile long polledNanos;
    private boolean rung;
    private boolean wokenUp;

    Bell(Loop loop, BraidConsumer consumer) {
        this.loop = loop;
        this.consumer = consumer;
        this.polledNanos = loop.nanoTime();
    }

    /** Ends a wait. */
    synchronized void ring() {
        rung = true;
        notifyAll();
    }

    /** Also ends a run of records, since the member has something else to see to. */
    void ringLoudly() {
        consumer.cutShort();
        ring();
    }

    synchronized void wakeUp() {
        wokenUp = true;
        notifyAll();
    }

    /** A poll is about to look at all that it could be rung for. */
    synchronized void answer() {
        rung = false;
        polledNanos = loop.nanoTime();
    }

    long nanosSincePoll() {
        return loop.nanoTime() - polledNanos;
    }

    /** Returns whether it has rung, and false after the time or a wake-up. */
    synchronized boolean await(long deadlineNanos) {
        for (long leftNanos = deadlineNanos - loop.nanoTime();
                leftNanos > 0;
                leftNanos = deadlineNanos - loop.nanoTime()) {
            if (wokenUp || rung) {
                boolean goOn = !wokenUp;
                wokenUp = false;
                return goOn;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            } catch (InterruptedException e) {
                throw Errors.interrupted();
            }
        }
        return false;
    }
}
