package io.braid.internal.kafka.group;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A time-out that is put off often and cheaply. Once it has run out, it stays so until it is renewed. */
final class Session {
    private final Tenure tenure;
    private final Runnable onExpired;
    private long endNanos;
    private Loop.@Nullable Timer timer;

    Session(Tenure tenure, int millis, Runnable onExpired) {
        this.tenure = tenure;
        this.onExpired = onExpired;
        renew(millis);
    }

    void renew(int millis) {
        long former = endNanos;
        endNanos = tenure.core().loop().nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        if (timer == null || endNanos - former < 0) {
            cancel();
            timer = tenure.schedule(millis, this::check);
        }
    }

    void cancel() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private void check() {
        long leftNanos = endNanos - tenure.core().loop().nanoTime();
        timer = leftNanos > 0 ? tenure.schedule(1 + TimeUnit.NANOSECONDS.toMillis(leftNanos), this::check) : null;
        if (timer == null) {
            onExpired.run();
        }
    }
}
