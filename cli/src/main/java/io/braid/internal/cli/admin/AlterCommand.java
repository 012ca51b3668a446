package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.StreamConfig;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "alter", header = "Add streamlets to a stream, or change its retention.", sortOptions = false)
final class AlterCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = StreamName.class, description = "The stream to change.")
    String name = "";

    @Option(
            names = "--streamlets",
            order = 1,
            paramLabel = "M",
            description = "The new, higher number. Keys then hash to other streamlets than before.")
    @Nullable
    Integer streamlets;

    @Mixin
    RetentionOptions retention = new RetentionOptions();

    AlterCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        require(streamlets != null || retention.areGiven(), "Give --streamlets, --retention or --retention-size.");
        change(StreamConfig.defaults());
    }

    @Override
    void run(Admin admin) {
        StreamConfig config;
        try {
            config = admin.alterStream(name, this::change).config();
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
        out.println("Stream " + name + " has " + Words.count(config.streamlets(), "streamlet")
                + ", and its retention is " + StreamListing.retention(config) + ".");
    }

    private StreamConfig change(StreamConfig config) {
        return checked(() -> retention.applyTo(streamlets == null ? config : config.withStreamlets(streamlets)));
    }
}
