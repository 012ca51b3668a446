package io.braid.internal.protocol.runtime;

import io.netty.buffer.ByteBufAllocator;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** One thread, with its clock. Only {@link #execute} and the clocks may be used from other threads. */
public interface Loop extends Executor {
    long nanoTime();

    long currentTimeMillis();

    RandomGenerator random();

    ByteBufAllocator allocator();

    default Slabs slabs() {
        return Slabs.of(allocator());
    }

    /**
     * Runs {@code task} on this loop, in the order submitted. Called on the loop, that is after the input at hand has
     * been handled, which makes it the way to batch work once per turn. A loop that has stopped drops the task.
     */
    @Override
    void execute(Runnable task);

    Timer schedule(long delayNanos, Runnable task);

    /** A scheduled task. */
    interface Timer {
        /** Makes sure that the task does not run, if it has not yet. */
        void cancel();
    }
}
