package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.protocol.Limits;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "create",
        header = "Create streams.",
        description = "Names go in batches of up to 10,000, and each is created whole or not at all.",
        sortOptions = false)
final class CreateCommand extends AdminCommand {
    @Mixin
    StreamNames names = new StreamNames();

    @Mixin
    RetentionOptions retention = new RetentionOptions();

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
    void prepare() {
        config = retention.applyTo(config);
        names.read(terminal);
    }

    @Override
    void run(Admin admin) {
        long lanes = (long) config.streamlets() * config.activeGroups();
        int batchSize = (int) Math.max(1, Math.min(Limits.MAX_NAMES_PER_REQUEST, Limits.MAX_LANES_PER_REQUEST / lanes));
        // Later batches get the defaults that the cluster chose for the first.
        names.inBatches(
                terminal,
                batchSize,
                "created",
                batch -> config = admin.createStreams(batch, config).get(0).config());
        String shape = " with " + Words.count(config.streamlets(), "streamlet") + " and "
                + Words.count(config.replicas(), "replica");
        out.println("Created " + names + (config.replicas() == 0 ? "" : shape) + ".");
    }

    private void change(Supplier<StreamConfig> changed) {
        config = checked(changed);
    }
}
