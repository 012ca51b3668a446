package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "grant",
        header = "Give a user permissions.",
        description = "For example: braid acl grant alice read,write --stream orders",
        sortOptions = false)
final class GrantCommand extends AccessCommand {
    GrantCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        for (Access access : named) {
            admin.users().grant(user, access.resource(), access.toArray());
            out.println("Granted " + user + " " + access + ".");
        }
    }
}
