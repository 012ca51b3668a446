package io.braid.internal.cli.perf;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Until it is closed, Ctrl-C interrupts the thread that made it, and gives that thread time to clean up. */
public final class InterruptOnExit implements AutoCloseable {
    private static final int CLEANUP_SECONDS = 10;

    private final Thread owner = Thread.currentThread();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook = new Thread(this::interruptAndWait, "perf-exit");

    public InterruptOnExit() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook is running, and has just been released.
        }
    }

    private void interruptAndWait() {
        owner.interrupt();
        try {
            if (!closed.await(CLEANUP_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("Stopped before cleaning up. Streams whose names begin with perf- may be left.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
