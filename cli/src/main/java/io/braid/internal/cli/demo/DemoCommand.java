package io.braid.internal.cli.demo;

import io.braid.client.Braid;
import io.braid.internal.cli.format.TextInput;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows Braid at work, and leaves nothing behind. */
@Command(
        name = "demo",
        header = "Write records to a temporary cluster, read them back and compare.",
        description = "Three nodes run in this process, with their data in the system's"
                + " temporary folder. Its rates include the JVM's warm-up; 'braid perf' measures a running cluster.")
public final class DemoCommand implements Runnable {
    private static final int NODES = 3;
    private static final int GENERATED_EVENTS = 2_000_000;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A file whose lines are the records. Default: generated events.")
    @Nullable
    Path file;

    private final Output out;
    private @Nullable EmbeddedCluster cluster;

    DemoCommand(Terminal terminal) {
        out = terminal.out();
    }

    @Override
    public void run() {
        try (InputStream in = file == null ? new Events(GENERATED_EVENTS) : TextInput.open(file);
                ExitHook cleanUp = new ExitHook(this::removeCluster);
                Braid braid = Braid.connect(startCluster())) {
            new RoundTrip(braid, out).run(in);
        } catch (IOException e) {
            throw CommandException.of("read " + file, e);
        }
    }

    /** The lock makes a signal wait for a cluster that is half started, so that its folder is removed too. */
    private synchronized String startCluster() {
        out.println("Starting a temporary cluster of " + NODES + " nodes.");
        try {
            cluster = EmbeddedCluster.start(NODES);
            return cluster.servers();
        } catch (IllegalStateException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
    }

    private synchronized void removeCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }
}
