package io.braid.internal.broker;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jctools.queues.atomic.SpscAtomicArrayQueue;

/**
 * Carries work from one core to another, in order, through a bounded single-producer queue. The receiver is woken at
 * most once per turn of the sender. What does not fit waits with the sender, within the budget for its requests.
 */
public final class Handover implements Executor {
    private static final int CAPACITY = 1024;
    private static final long FULL_RETRY_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

    private final Loop sender;
    private final Loop receiver;
    private final SpscAtomicArrayQueue<Runnable> queue = new SpscAtomicArrayQueue<>(CAPACITY);
    private final ArrayDeque<Runnable> unsent = new ArrayDeque<>();
    private final AtomicBoolean receiverWoken = new AtomicBoolean();
    private final OncePerTurn flush;
    private final Runnable drain = this::drain;

    public Handover(Loop sender, Loop receiver) {
        this.sender = sender;
        this.receiver = receiver;
        this.flush = new OncePerTurn(sender, this::flush);
    }

    /** Called on the sender only. */
    @Override
    public void execute(Runnable task) {
        unsent.add(task);
        flush.request();
    }

    private void flush() {
        while (!unsent.isEmpty() && queue.offer(unsent.element())) {
            unsent.remove();
        }
        if (!receiverWoken.getAndSet(true)) {
            receiver.execute(drain);
        }
        if (!unsent.isEmpty()) {
            sender.schedule(FULL_RETRY_NANOS, flush::request);
        }
    }

    private void drain() {
        receiverWoken.getAndSet(false);
        queue.drain(Runnable::run, CAPACITY);
    }
}
