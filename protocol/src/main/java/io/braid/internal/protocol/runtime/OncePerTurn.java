package io.braid.internal.protocol.runtime;

/** Runs a task once on the loop's next turn, however often it is requested before then. */
public final class OncePerTurn {
    private final Loop loop;
    private final Runnable run;
    private boolean requested;

    public OncePerTurn(Loop loop, Runnable task) {
        this.loop = loop;
        this.run = () -> {
            requested = false;
            task.run();
        };
    }

    public void request() {
        if (!requested) {
            requested = true;
            loop.execute(run);
        }
    }
}
