package io.braid.internal.coordinator;

import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Turns warnings of one kind, of which there may be one for every segment, into a line now and then. */
final class WarningDigest {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Loop loop;
    private final Consumer<String> output;
    private String first = "";
    private int count;
    private long nextNanos;

    WarningDigest(Loop loop, Consumer<String> output) {
        this.loop = loop;
        this.output = output;
        this.nextNanos = loop.nanoTime();
    }

    void add(String warning) {
        if (count++ == 0) {
            first = warning;
        }
    }

    void tick() {
        if (count > 0 && loop.nanoTime() - nextNanos >= 0) {
            output.accept(
                    count == 1 ? first : first + " Likewise for " + Words.count(count - 1L, "more segment") + ".");
            count = 0;
            nextNanos = loop.nanoTime() + INTERVAL_NANOS;
        }
    }
}
