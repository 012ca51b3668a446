package io.braid.internal.cli.inspect;

import io.braid.internal.backup.Inspection;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.NodeInspection;
import io.braid.internal.node.view.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Verifies and lists the files of one stopped node, or of each node in a folder of {@code braid local}. */
@Command(
        name = "inspect",
        header = "Verify and list the files of a stopped node.",
        description = "It needs no cluster and changes nothing. It exits with 0 only when every file is intact.")
public final class InspectCommand implements Runnable {
    private static final Pattern LOCAL_NODE = Pattern.compile("node-[0-9]+");

    private static final String CURE = "\nA running node mends a damaged replica when a read or its scrub meets it."
            + " For a scrub at once, start it with --set scrub.interval=10s.";

    private final Terminal terminal;

    @Parameters(paramLabel = "DIR", description = "A node's data folder, or a folder of 'braid local'.")
    Path folder = Path.of("");

    @Mixin
    JsonOption json = new JsonOption();

    InspectCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        List<NodeInspection> nodes =
                dataFolders().stream().map(InspectCommand::inspect).toList();
        List<String> problems =
                nodes.stream().flatMap(node -> node.problems().stream()).toList();
        try {
            if (json.isWanted()) {
                terminal.out().println(Json.format(InspectionJson.of(nodes, problems)));
            } else if (!nodes.stream().allMatch(NodeInspection::running)) {
                terminal.out().println(InspectionText.of(nodes) + (problems.isEmpty() ? "\n\nAll is intact." : ""));
            }
        } catch (Output.ClosedException e) {
            // The exit code must tell the truth even when nobody reads the listing.
            if (problems.isEmpty()) {
                throw e;
            }
        }
        if (!problems.isEmpty()) {
            String found = problems.size() == 1
                    ? problems.get(0)
                    : Words.list("There are " + Words.count(problems.size(), "problem"), problems);
            throw new CommandException(nodes.stream().anyMatch(InspectCommand::hasBadReplica) ? found + CURE : found);
        }
    }

    private static boolean hasBadReplica(NodeInspection node) {
        Inspection backup = node.backup();
        return backup != null
                && backup.replicas().stream()
                        .anyMatch(replica -> replica.sealed() && !replica.file().isIntact());
    }

    private List<Path> dataFolders() {
        if (NodeInspection.isDataFolder(folder)) {
            return List.of(folder);
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new CommandException(folder + " is not a folder. Name a node's data folder.");
        }
        List<Path> nodes;
        try (Stream<Path> children = Files.list(folder)) {
            nodes = children.filter(path ->
                            LOCAL_NODE.matcher(path.getFileName().toString()).matches())
                    .filter(Files::isDirectory)
                    .sorted(Comparator.comparingInt(
                                    (Path path) -> path.toString().length())
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        } catch (IOException e) {
            throw CommandException.of("read " + folder, e);
        }
        if (nodes.isEmpty()) {
            throw new CommandException(folder + " is not a node's data folder: it has no identity.properties."
                    + " Name a node's data.dir, or the --dir of 'braid local'.");
        }
        return nodes;
    }

    private static NodeInspection inspect(Path dataFolder) {
        try {
            return NodeInspection.of(dataFolder);
        } catch (IOException e) {
            throw CommandException.of("inspect " + dataFolder, e);
        }
    }
}
