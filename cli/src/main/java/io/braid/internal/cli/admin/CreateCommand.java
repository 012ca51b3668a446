package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.Terminal;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "create", header = "Create streams: all of them, or none.", sortOptions = false)
final class CreateCommand extends AdminCommand {
    @Spec
    CommandSpec command = CommandSpec.create();

    @Parameters(
            arity = "1..*",
            paramLabel = "NAME",
            converter = StreamName.class,
            description = "Up to 249 ASCII letters, digits, '.', '_' and '-'.")
    Set<String> names = new LinkedHashSet<>();

    private StreamConfig config = StreamConfig.defaults();

    CreateCommand(Terminal terminal) {
        super(terminal);
    }

    @Option(
            names = "--streamlets",
            order = 1,
            paramLabel = "M",
            description = "How many parts keys are hashed to. Default: 1.")
    void streamlets(int count) {
        change(() -> config.withStreamlets(count));
    }

    @Option(
            names = "--active-groups",
            order = 2,
            paramLabel = "Q",
            description = "Lanes per streamlet. With more than one, a key's records are in order"
                    + " only per producer. Default: 1.")
    void activeGroups(int count) {
        change(() -> config.withActiveGroups(count));
    }

    @Option(
            names = "--replicas",
            order = 3,
            paramLabel = "R",
            description = "Copies on disk, 1 to 5. Default: 3, or the cluster's backups if fewer.")
    void replicas(int count) {
        change(() -> config.withReplicas(count));
    }

    @Option(
            names = "--min-replicas",
            order = 4,
            paramLabel = "N",
            description = "The fewest copies with which writes go on, 1 to R. Default: 2, or R if lower.")
    void minReplicas(int count) {
        change(() -> config.withMinReplicas(count));
    }

    @Option(
            names = "--durability",
            order = 5,
            paramLabel = "replicated|fsync",
            description = "With fsync, every replica syncs a record before it is acknowledged. Default: replicated.")
    void durability(Durability mode) {
        change(() -> config.withDurability(mode));
    }

    @Option(
            names = "--virtual-logs",
            order = 6,
            paramLabel = "N",
            description = "Logs of the stream's own, up to one per lane. Default: 0, for the shared logs.")
    void virtualLogs(int count) {
        change(() -> config.withVirtualLogs(count));
    }

    @Option(
            names = "--max-record-size",
            order = 7,
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "The largest record, up to 32MiB. Default: 8MiB.")
    void maxRecordBytes(int bytes) {
        change(() -> config.withMaxRecordBytes(bytes));
    }

    @Override
    void run(Admin admin) {
        StreamConfig created = admin.createStreams(names, config).get(0).config();
        out.println("Created " + streams(names) + " with " + Words.count(created.streamlets(), "streamlet") + " and "
                + Words.count(created.replicas(), "replica") + ".");
    }

    private void change(Supplier<StreamConfig> changed) {
        try {
            config = changed.get();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage());
        }
    }
}
