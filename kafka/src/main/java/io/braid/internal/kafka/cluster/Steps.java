package io.braid.internal.kafka.cluster;

import java.util.Collection;
import java.util.function.BiConsumer;

/** Waits for several things that each end by a callback. */
public final class Steps {
    private final Runnable then;
    private int left;

    private Steps(int left, Runnable then) {
        this.left = left;
        this.then = then;
    }

    /** Starts a step for each item, and runs {@code then} once each has run the callback that it was given. */
    public static <T> void all(Collection<T> items, BiConsumer<T, Runnable> step, Runnable then) {
        Runnable done = new Steps(items.size() + 1, then)::countDown;
        items.forEach(item -> step.accept(item, done));
        done.run();
    }

    private void countDown() {
        if (--left == 0) {
            then.run();
        }
    }
}
