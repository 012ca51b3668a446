package io.braid.internal.cli.node;

import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs one node in this process. */
@Command(
        name = "node",
        header = "Run one node of a real cluster.",
        description = "It prints a line that starts with \"ready\" once it has joined the"
                + " cluster, logs to stderr, and runs until interrupted. docs/settings.md lists the settings.")
public final class NodeCommand implements Runnable {
    /** Starts the line that tells scripts that they can go on. */
    public static final String READY = "ready";

    @Mixin
    NodeOptions options = new NodeOptions();

    private final Terminal terminal;

    NodeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    public static String consoleUrl(NodeSettings settings, String address) {
        return (settings.security().tls() == null ? "http://" : "https://") + address;
    }

    @Override
    public void run() {
        NodeSettings settings = options.load(terminal.environment());
        Node node = Node.start(settings);
        try (ExitHook stop = new ExitHook(node::close)) {
            CompletableFuture.anyOf(node.ready(), node.stopped()).join();
            if (!node.stopped().isDone()) {
                terminal.out()
                        .println(READY + ": node " + settings.nodeId() + " at " + settings.advertise()
                                + settings.consoleAddress()
                                        .map(http -> " with a console at " + consoleUrl(settings, http.toString()))
                                        .orElse(""));
            }
            node.stopped().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
