package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.Terminal;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", header = "Delete streams with their records: all of them, or none.")
final class DeleteCommand extends AdminCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "NAME",
            converter = StreamName.class,
            description = "The streams to delete.")
    Set<String> names = new LinkedHashSet<>();

    DeleteCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        admin.deleteStreams(names);
        out.println("Deleted " + streams(names) + ".");
    }
}
