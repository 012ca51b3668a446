package io.braid.internal.node.sim;

import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;

/** A loop of a backup whose disk can hang: it then runs nothing, while the rest of its process goes on. */
final class StallingLoop implements Loop {
    private final Loop loop;
    private final ArrayDeque<Runnable> held = new ArrayDeque<>();
    private boolean stalled;

    StallingLoop(Loop loop) {
        this.loop = loop;
    }

    void setStalled(boolean stalled) {
        this.stalled = stalled;
        loop.execute(this::drain);
    }

    @Override
    public long nanoTime() {
        return loop.nanoTime();
    }

    @Override
    public long currentTimeMillis() {
        return loop.currentTimeMillis();
    }

    @Override
    public RandomGenerator random() {
        return loop.random();
    }

    @Override
    public ByteBufAllocator allocator() {
        return loop.allocator();
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(() -> {
            held.add(task);
            drain();
        });
    }

    @Override
    public Timer schedule(long delayNanos, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();
        loop.schedule(
                delayNanos,
                () -> execute(() -> {
                    if (!cancelled.get()) {
                        task.run();
                    }
                }));
        return () -> cancelled.set(true);
    }

    private void drain() {
        while (!stalled && !held.isEmpty()) {
            held.remove().run();
        }
    }
}
