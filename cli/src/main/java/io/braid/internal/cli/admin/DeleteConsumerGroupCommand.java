package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.options.ConsumerGroupName;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", header = "Forget the positions of consumer groups that have no members.")
final class DeleteConsumerGroupCommand extends AdminCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "G",
            converter = ConsumerGroupName.class,
            description = "The consumer groups.")
    List<String> names = new ArrayList<>();

    DeleteConsumerGroupCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        for (String name : new LinkedHashSet<>(names)) {
            admin.deleteConsumerGroup(name);
            out.println("Deleted consumer group '" + name + "'.");
        }
    }
}
