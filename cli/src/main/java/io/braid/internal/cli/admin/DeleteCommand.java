package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.protocol.Limits;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "delete",
        header = "Delete streams with their records.",
        description = "Names go in batches of up to 10,000, and each is deleted whole or not at all.")
final class DeleteCommand extends AdminCommand {
    @Mixin
    StreamNames names = new StreamNames();

    DeleteCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        names.read(terminal);
    }

    @Override
    void run(Admin admin) {
        names.inBatches(terminal, Limits.MAX_NAMES_PER_REQUEST, "deleted", admin::deleteStreams);
        out.println("Deleted " + names + ".");
    }
}
