package io.braid.internal.protocol.sim;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** One thread, one clock and one seed for any number of simulated processes. The same seed gives the same run. */
public final class Simulator {
    private static final long START_MILLIS = 1_700_000_000_000L;

    private record Event(long atNanos, long order, Runnable task) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atNanos).thenComparingLong(Event::order));
    private final Random random;
    private final SimNetwork network = new SimNetwork(this);
    private long nowNanos;
    private long scheduled;

    public Simulator(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    public Random random() {
        return random;
    }

    public SimNetwork network() {
        return network;
    }

    public long nanoTime() {
        return nowNanos;
    }

    public long currentTimeMillis() {
        return START_MILLIS + nowNanos / 1_000_000;
    }

    /** How many events have been scheduled: a fingerprint of the run. */
    public long events() {
        return scheduled;
    }

    /** A process on {@code host}, which is the name by which the network knows it. */
    public SimProcess newProcess(String host) {
        return new SimProcess(this, host);
    }

    public void after(long delayNanos, Runnable task) {
        events.add(new Event(nowNanos + delayNanos, scheduled++, task));
    }

    public void runFor(Duration time) {
        long end = nowNanos + time.toNanos();
        while (step(end)) {
            // Each step has run one event.
        }
        nowNanos = end;
    }

    /** Fails when the condition does not hold within five simulated minutes. */
    public void runUntil(String what, BooleanSupplier condition) {
        long end = nowNanos + TimeUnit.MINUTES.toNanos(5);
        while (!condition.getAsBoolean()) {
            if (!step(end)) {
                throw new AssertionError("Never happened: " + what);
            }
        }
    }

    /** As {@link #runUntil}, for a condition that is too costly to check after every event. */
    public void runUntilPolled(String what, BooleanSupplier condition) {
        for (int polls = 0; !condition.getAsBoolean(); polls++) {
            if (polls == 3000) {
                throw new AssertionError("Never happened: " + what);
            }
            runFor(Duration.ofMillis(100));
        }
    }

    private boolean step(long endNanos) {
        if (events.isEmpty() || events.peek().atNanos > endNanos) {
            return false;
        }
        Event event = events.poll();
        nowNanos = event.atNanos;
        event.task.run();
        return true;
    }
}
