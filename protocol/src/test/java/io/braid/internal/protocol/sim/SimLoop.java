package io.braid.internal.protocol.sim;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.UnpooledHeapByteBuf;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;

/** A simulated loop, and the network as its code sees it. Tasks keep their order here, and race with other loops'. */
public final class SimLoop implements Loop, Network {
    private static final ByteBufAllocator ALLOCATOR = new HeapAllocator();

    private final Simulator simulator;
    private final SimProcess process;
    private final long maxWakeNanos;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private boolean waking;
    private Duration headStart;

    SimLoop(Simulator simulator, SimProcess process, long maxWakeNanos) {
        this.simulator = simulator;
        this.process = process;
        this.maxWakeNanos = maxWakeNanos;
    }

    public SimProcess process() {
        return process;
    }

    /** The next caller of {@link #execute} is held up while the simulation runs for that long, as a slow thread is. */
    public void overtakeNextCaller(Duration time) {
        headStart = time;
    }

    @Override
    public long nanoTime() {
        return simulator.nanoTime();
    }

    @Override
    public long currentTimeMillis() {
        return simulator.currentTimeMillis();
    }

    @Override
    public RandomGenerator random() {
        return simulator.random();
    }

    @Override
    public ByteBufAllocator allocator() {
        return ALLOCATOR;
    }

    @Override
    public void execute(Runnable task) {
        if (process.isAlive()) {
            tasks.add(task);
            wake();
        }
        if (headStart != null) {
            Duration time = headStart;
            headStart = null;
            simulator.runFor(time);
        }
    }

    @Override
    public Timer schedule(long delayNanos, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();
        Runnable unlessCancelled = () -> {
            if (!cancelled.get()) {
                task.run();
            }
        };
        simulator.after(Math.max(0, delayNanos), () -> execute(unlessCancelled));
        return () -> cancelled.set(true);
    }

    @Override
    public Socket connect(Address address, Socket.Listener listener) {
        return simulator.network().connect(this, address, listener);
    }

    void wake() {
        if (!waking) {
            waking = true;
            simulator.after(1 + simulator.random().nextLong(maxWakeNanos), this::turn);
        }
    }

    private void turn() {
        waking = false;
        for (int n = tasks.size(); n > 0 && process.isAlive() && !process.isPaused(); n--) {
            tasks.poll().run();
        }
    }

    /** Serves every request from the heap, so that what a killed process held is simply collected. */
    private static final class HeapAllocator extends AbstractByteBufAllocator {
        @Override
        protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
            return new UnpooledHeapByteBuf(this, initialCapacity, maxCapacity);
        }

        @Override
        protected ByteBuf newDirectBuffer(int initialCapacity, int maxCapacity) {
            return newHeapBuffer(initialCapacity, maxCapacity);
        }

        @Override
        public CompositeByteBuf compositeDirectBuffer(int maxComponents) {
            return compositeHeapBuffer(maxComponents);
        }

        @Override
        public CompositeByteBuf compositeHeapBuffer(int maxComponents) {
            return new CompositeByteBuf(this, false, maxComponents);
        }

        @Override
        public boolean isDirectBufferPooled() {
            return false;
        }
    }
}
