package io.braid.internal.broker.chore;

import io.braid.internal.broker.core.Tenure;
import java.util.concurrent.TimeUnit;

/** Holds background work to the cleaner's rate. */
final class Pace {
    private Pace() {}

    static void after(Tenure tenure, int bytes, Runnable next) {
        long nanos = TimeUnit.SECONDS.toNanos(bytes) / tenure.core().config().cleanerBytesPerSecond();
        tenure.core().loop().schedule(nanos, tenure.guard(next));
    }
}
