package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Slabs;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.local.LocalIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A loop on a daemon thread of its own. Other threads reach it through a lock-free queue, and never interrupt it. */
public final class NettyLoop implements Loop, AutoCloseable {
    private final MultiThreadIoEventLoopGroup group;
    private final EventLoop eventLoop;
    private final Consumer<Throwable> onFault;
    private final RandomGenerator random =
            new SplittableRandom(UUID.randomUUID().getLeastSignificantBits());

    private Slabs slabs = Slabs.of(ByteBufAllocator.DEFAULT);

    private NettyLoop(String name, IoHandlerFactory handler, Consumer<Throwable> onFault) {
        this.group = new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory(name, true), handler);
        this.eventLoop = group.next();
        this.onFault = onFault;
        // A thread inherits the CPUs of the one that starts it, which must therefore not be left to a pinned core.
        eventLoop.execute(() -> {});
    }

    /** A loop that can have sockets. {@code onFault} hears, on the loop, of whatever its tasks and listeners throw. */
    public static NettyLoop forSockets(String name, Consumer<Throwable> onFault) {
        return new NettyLoop(name, Transport.ioHandler(), onFault);
    }

    /** A loop without sockets, which may therefore block, as on a disk. */
    public static NettyLoop forTasks(String name, Consumer<Throwable> onFault) {
        return new NettyLoop(name, LocalIoHandler.newFactory(), onFault);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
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
        try {
            eventLoop.execute(guarded(task));
        } catch (RejectedExecutionException e) {
            // The loop has stopped, and with it everything that the task could act on.
        }
    }

    @Override
    public Timer schedule(long delayNanos, Runnable task) {
        ScheduledFuture<?> scheduled = eventLoop.schedule(guarded(task), delayNanos, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    @Override
    public Slabs slabs() {
        return slabs;
    }

    /** Must come before the loop is given any work. */
    public void setSlabs(Slabs source) {
        slabs = source;
    }

    /** Whether the calling thread is this loop's. */
    public boolean inLoop() {
        return eventLoop.inEventLoop();
    }

    /** Runs the tasks already submitted, closes the sockets, and unless called on the loop waits for its thread. */
    @Override
    public void close() {
        group.shutdownGracefully(0, 10, TimeUnit.SECONDS);
        if (!inLoop()) {
            group.terminationFuture().awaitUninterruptibly();
        }
    }

    EventLoop eventLoop() {
        return eventLoop;
    }

    Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (Throwable fault) {
                onFault.accept(fault);
            }
        };
    }

    void fault(Throwable fault) {
        onFault.accept(fault);
    }
}
