package io.braid.internal.cli.node;

import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.topology.Topology;
import io.braid.internal.node.view.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows the machine as a node would see it. */
@Command(
        name = "topology",
        header = "Show this machine's CPUs, and where a node would put its cores.",
        description = "It takes the settings of 'braid node', advises on interrupts, and changes nothing.")
public final class TopologyCommand implements Runnable {
    private static final Path ROOT = Path.of("/");

    @Mixin
    NodeOptions options = new NodeOptions();

    @Mixin
    JsonOption json = new JsonOption();

    private final Terminal terminal;

    TopologyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        NodeSettings settings = options.load(terminal.environment());
        try {
            TopologyReport report = new TopologyReport(Topology.read(ROOT), Topology.hasIrqbalance(ROOT), settings);
            terminal.out().println(json.isWanted() ? Json.format(report.json()) : report.text());
        } catch (IOException e) {
            int cpus = Runtime.getRuntime().availableProcessors();
            String note = "Placement is off, since " + e.getMessage() + ". It needs Linux.";
            Json bare = new Json()
                    .with("cpus", IntStream.range(0, cpus).boxed().toList())
                    .with("advice", List.of(note));
            terminal.out().println(json.isWanted() ? Json.format(bare) : Words.count(cpus, "CPU") + ". " + note);
        }
    }
}
