package io.braid.internal.cli.local;

import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.node.NodeCommand;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.settings.Memory;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.settings.SettingsLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs a cluster on this machine. */
@Command(
        name = "local",
        header = "Run a cluster on this machine, with one process per node.",
        description = "It writes DIR/cluster.json, prints a line that starts with \"ready\", and"
                + " runs until interrupted. The same DIR resumes the same cluster. A node that dies is not restarted.",
        sortOptions = false)
public final class LocalCommand implements Callable<Integer> {
    private static final Layout DEFAULT = new Layout(3, 0, 7400);

    @Spec
    CommandSpec command = CommandSpec.create();

    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "How many nodes. The first three coordinate. Default: 3.")
    @Nullable
    Integer nodes;

    @Option(
            names = "--backups",
            paramLabel = "N",
            description = "Run N more processes as backups, and the nodes as brokers without one. Default: 0.")
    @Nullable
    Integer backups;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where data and logs go. Default: braid-local.")
    Path directory = Path.of("braid-local");

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The first node's port. The others follow it. Consoles are 80 higher,"
                    + " Raft ports 100, and Kafka's 1692: 9092 for 7400."
                    + " 0 picks free ports and keeps them. Default: 7400.")
    @Nullable
    Integer port;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting for every node, kept for later runs. KEY= forgets it.")
    List<String> assignments = new ArrayList<>();

    private final Terminal terminal;

    LocalCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        directory = directory.toAbsolutePath().normalize();
        try {
            run();
        } catch (IOException e) {
            throw CommandException.of("run a cluster in " + directory, e);
        }
        throw new CommandException("Every node has stopped. Run 'braid local' with the same --dir to resume.");
    }

    private void run() throws IOException, InterruptedException {
        ClusterFolder.Memory earlier = ClusterFolder.recall(directory);
        Layout layout = earlier == null ? newLayout() : sameLayout(earlier.layout());
        Map<String, String> flags = new SettingsLoader().flags(assignments).values();
        Map<String, String> kept = new TreeMap<>(earlier == null ? Map.of() : earlier.settings());
        kept.keySet().removeAll(flags.keySet());
        flags.values().removeIf(String::isEmpty);
        List<Map<String, String>> settings = IntStream.range(0, layout.processes())
                .mapToObj(nodeId -> checkedSettings(layout, nodeId, kept, flags))
                .toList();
        kept.putAll(SettingPaths.absolute(flags));
        NodeSettings first = NodeSettings.from(settings.get(0));

        try (ClusterFolder folder = ClusterFolder.hold(directory)) {
            Ports.requireFree(
                    layout,
                    earlier == null
                            ? "Stop what uses the port, or choose others with --port; --port 0 picks free ones."
                            : "Stop what uses the port. It may be a node of an earlier run, whose pid is in "
                                    + folder.clusterFile() + ".");
            folder.remember(new ClusterFolder.Memory(layout, kept));
            LocalCluster cluster = new LocalCluster(terminal, folder, layout, first.security());
            try (ExitHook stop = new ExitHook(cluster::stop)) {
                cluster.start(settings);
                terminal.out()
                        .println(NodeCommand.READY + ": " + Words.count(cluster.size(), "node") + " at "
                                + layout.servers() + " with data in " + directory + ", Kafka's protocol at "
                                + layout.kafkaServers() + " and a console at "
                                + NodeCommand.consoleUrl(first, layout.httpAddress(0)));
                cluster.watch();
            }
        }
    }

    private Map<String, String> checkedSettings(
            Layout layout, int nodeId, Map<String, String> kept, Map<String, String> flags) {
        int processors = Math.max(1, Runtime.getRuntime().availableProcessors() / layout.processes());
        SettingsLoader settings = new SettingsLoader()
                .values(
                        Map.of(
                                "memory",
                                Memory.available(layout.processes()).orLeast().bytes() + "B"),
                        "this machine")
                .values(kept, "an earlier --set in " + directory)
                .environment(terminal.environment())
                .values(flags, "--set")
                .processors(processors);
        Map<String, String> place = layout.settings(nodeId, ClusterFolder.dataDirectory(directory, nodeId));
        for (String key : settings.values().keySet()) {
            require(
                    !place.containsKey(key),
                    "'braid local' chooses " + key + " for each node. Take it out of --set and"
                            + " the BRAID_* variables, and use --nodes, --backups, --dir and --port, or 'braid node'.");
        }
        settings.values(place, "--dir and --port").load();
        return SettingPaths.absolute(settings.values());
    }

    private Layout newLayout() {
        Layout asked = askedFor(DEFAULT);
        require(
                asked.nodes() >= 1
                        && asked.backups() >= 0
                        && (long) asked.nodes() + asked.backups() <= Layout.MAX_PROCESSES,
                "--nodes must be 1 or more, --backups 0 or more, and both together at most " + Layout.MAX_PROCESSES
                        + ".");
        require(
                asked.port() >= 0 && asked.port() <= Layout.MAX_PORT,
                "--port must be from 0 to " + Layout.MAX_PORT + ".");
        return asked.port() == 0 ? Ports.pickFree(asked.nodes(), asked.backups()) : asked;
    }

    private Layout sameLayout(Layout earlier) {
        Layout asked = askedFor(earlier);
        require(
                asked.equals(earlier) || asked.equals(new Layout(earlier.nodes(), earlier.backups(), 0)),
                directory + " has a cluster with --nodes " + earlier.nodes() + " --backups " + earlier.backups()
                        + " --port " + earlier.port()
                        + ", which cannot change. Leave those options out to resume it, or choose another --dir.");
        return earlier;
    }

    private Layout askedFor(Layout otherwise) {
        return new Layout(
                nodes == null ? otherwise.nodes() : nodes,
                backups == null ? otherwise.backups() : backups,
                port == null ? otherwise.port() : port);
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }
}
