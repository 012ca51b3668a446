package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        header = "Take a drained node out of the cluster for good.",
        description = "If it still runs, it is told to stop. A coordinator cannot be removed.")
final class RemoveCommand extends AdminCommand {
    @Parameters(paramLabel = "NODE", description = "The node's id, as 'braid cluster status' shows it.")
    int nodeId;

    RemoveCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        admin.removeNode(nodeId);
        out.println("Removed node " + nodeId + ".");
    }
}
