package io.braid.internal.cli.terminal;

/** Runs an action once: when closed, or when a signal ends the process, whichever comes first. */
public final class ExitHook implements AutoCloseable {
    private static volatile boolean exiting;

    private final Runnable action;
    private final Thread hook = new Thread(this::onSignal, "braid-exit");
    private boolean done;

    public ExitHook(Runnable action) {
        this.action = action;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** True once a signal has come. What fails from then on is an effect of stopping, and not worth reporting. */
    public static boolean isExiting() {
        return exiting;
    }

    @Override
    public void close() {
        try {
            runOnce();
        } finally {
            unregister();
        }
    }

    private void onSignal() {
        exiting = true;
        runOnce();
    }

    /** The lock keeps the process alive while another thread is in the middle of the action. */
    private synchronized void runOnce() {
        if (!done) {
            done = true;
            action.run();
        }
    }

    private void unregister() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyShuttingDown) {
            exiting = true;
        }
    }
}
