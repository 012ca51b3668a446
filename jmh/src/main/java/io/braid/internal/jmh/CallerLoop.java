package io.braid.internal.jmh;

import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBufAllocator;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;

/** A loop on the benchmark's own thread, so that no switch of threads is measured that the product would not make. */
final class CallerLoop implements Loop {
    private static final int PATIENCE_SECONDS = 60;

    private final Queue<Runnable> tasks = new MpscUnboundedAtomicArrayQueue<>(1024);
    private final PriorityQueue<Scheduled> timers =
            new PriorityQueue<>(Comparator.comparingLong(timer -> timer.dueNanos));
    private final RandomGenerator random = new SplittableRandom(1);
    private final long startNanos = System.nanoTime();

    /** Runs tasks and timers until {@code done} holds, and throws what they throw. */
    @SuppressWarnings("ThreadPriorityCheck") // The thread that is to answer may need this processor.
    void runUntil(BooleanSupplier done) {
        long deadline = nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!done.getAsBoolean()) {
            long now = nanoTime();
            if (now > deadline) {
                throw new IllegalStateException("There was no answer within " + PATIENCE_SECONDS + " s.");
            }
            while (!timers.isEmpty() && timers.element().dueNanos <= now) {
                timers.remove().task.run();
            }
            if (tasks.isEmpty()) {
                Thread.yield();
            }
            for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                task.run();
            }
        }
    }

    /** Has {@link #runUntil} throw what went wrong on another thread. */
    void onFault(Throwable fault) {
        execute(() -> {
            throw new IllegalStateException("Another thread has failed.", fault);
        });
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() - startNanos;
    }

    @Override
    public long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public ByteBufAllocator allocator() {
        return ByteBufAllocator.DEFAULT;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public Timer schedule(long delayNanos, Runnable task) {
        Scheduled timer = new Scheduled(nanoTime() + delayNanos, task);
        timers.add(timer);
        return timer;
    }

    private final class Scheduled implements Timer {
        final long dueNanos;
        final Runnable task;

        Scheduled(long dueNanos, Runnable task) {
            this.dueNanos = dueNanos;
            this.task = task;
        }

        @Override
        public void cancel() {
            timers.remove(this);
        }
    }
}
