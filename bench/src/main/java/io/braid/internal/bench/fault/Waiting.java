package io.braid.internal.bench.fault;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Waits for things that must come about in a cluster that works. */
public final class Waiting {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long POLL_MILLIS = 50;

    /** What still stands in the way, a sentence each. */
    public interface Obstacles {
        List<String> get() throws IOException, InterruptedException;
    }

    private Waiting() {}

    static void until(String what, Obstacles obstacles) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        for (List<String> left = obstacles.get(); !left.isEmpty(); left = obstacles.get()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new IOException(
                        "Waited %d s for %s. %s".formatted(PATIENCE.toSeconds(), what, String.join(" ", left)));
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    public static List<String> unless(boolean condition, String obstacle) {
        return condition ? List.of() : List.of(obstacle);
    }

    public static double secondsSince(long startNanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3;
    }
}
