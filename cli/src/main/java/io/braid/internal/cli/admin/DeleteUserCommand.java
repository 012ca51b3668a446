package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.options.UserName;
import io.braid.internal.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", header = "Delete a user, and end that user's connections.", sortOptions = false)
final class DeleteUserCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = UserName.class, description = "The user to delete.")
    String name = "";

    DeleteUserCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        admin.users().delete(name);
        out.println("Deleted user " + name + ".");
    }
}
