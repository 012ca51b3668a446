package io.braid.internal.cli;

import io.braid.internal.cli.admin.AclCommand;
import io.braid.internal.cli.admin.ClusterCommand;
import io.braid.internal.cli.admin.ConsumerGroupCommand;
import io.braid.internal.cli.admin.StreamCommand;
import io.braid.internal.cli.admin.TransactionCommand;
import io.braid.internal.cli.admin.UserCommand;
import io.braid.internal.cli.demo.DemoCommand;
import io.braid.internal.cli.inspect.InspectCommand;
import io.braid.internal.cli.local.LocalCommand;
import io.braid.internal.cli.node.NodeCommand;
import io.braid.internal.cli.node.TopologyCommand;
import io.braid.internal.cli.object.ObjectCommand;
import io.braid.internal.cli.perf.PerfCommand;
import io.braid.internal.cli.records.ConsumeCommand;
import io.braid.internal.cli.records.ProduceCommand;
import io.braid.internal.cli.secure.SecureCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "braid",
        description = "Braid is a distributed stream store whose streams share a few replicated logs.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = BraidCommand.Version.class,
        footerHeading = "%nTo begin:%n",
        footer = {
            "  braid demo",
            "  braid local                        and then, in another terminal:",
            "  braid stream create clicks",
            "  braid produce clicks clicks.txt",
            "  braid consume clicks --to-end"
        })
final class BraidCommand {
    private static final List<Map.Entry<String, Class<?>>> SUBCOMMANDS = List.of(
            Map.entry("demo", DemoCommand.class),
            Map.entry("local", LocalCommand.class),
            Map.entry("node", NodeCommand.class),
            Map.entry("stream", StreamCommand.class),
            Map.entry("produce", ProduceCommand.class),
            Map.entry("consume", ConsumeCommand.class),
            Map.entry("group", ConsumerGroupCommand.class),
            Map.entry("object", ObjectCommand.class),
            Map.entry("transaction", TransactionCommand.class),
            Map.entry("cluster", ClusterCommand.class),
            Map.entry("user", UserCommand.class),
            Map.entry("acl", AclCommand.class),
            Map.entry("secure", SecureCommand.class),
            Map.entry("topology", TopologyCommand.class),
            Map.entry("inspect", InspectCommand.class),
            Map.entry("perf", PerfCommand.class),
            Map.entry("completion", CompletionCommand.class));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = Integer.MAX_VALUE,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show Braid's version.")
    boolean version;

    /** Reflecting on a command takes a good part of start-up, so only the one that is named gets loaded. */
    static Map<String, Class<?>> subcommandsFor(String[] arguments) {
        Map<String, Class<?>> all = new LinkedHashMap<>();
        for (Map.Entry<String, Class<?>> subcommand : SUBCOMMANDS) {
            if (arguments.length > 0 && subcommand.getKey().equals(arguments[0])) {
                return Map.ofEntries(subcommand);
            }
            all.put(subcommand.getKey(), subcommand.getValue());
        }
        return all;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = BraidCommand.class.getPackage().getImplementationVersion();
            return new String[] {"braid " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
