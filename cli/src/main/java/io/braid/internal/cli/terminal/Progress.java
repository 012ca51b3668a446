package io.braid.internal.cli.terminal;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps one line of stderr up to date while a person is watching, and leaves its last state there. */
public final class Progress implements AutoCloseable {
    private final Terminal terminal;
    private final Supplier<String> line;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** {@code line} is called from another thread. */
    public Progress(Terminal terminal, Supplier<String> line) {
        this.terminal = terminal;
        this.line = line;
        if (terminal.interactive()) {
            timer.scheduleAtFixedRate(this::draw, 500, 500, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        if (terminal.interactive()) {
            terminal.err().println(line.get());
        }
    }

    private synchronized void draw() {
        if (!timer.isShutdown()) {
            terminal.err().print(line.get() + "\r");
        }
    }
}
