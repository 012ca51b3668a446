package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.RebalanceResult;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rebalance",
        header = "Even out the brokers' lanes and traffic now, and wait until that is done.",
        description = "No history is copied, and producers and consumers carry on.")
final class RebalanceCommand extends AdminCommand {
    @Mixin
    JsonOption json = new JsonOption();

    RebalanceCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        RebalanceResult moved = admin.rebalance();
        out.println(
                json.isWanted()
                        ? Json.format(new Json()
                                .with("moved_logs", moved.movedLogs())
                                .with("moved_lanes", moved.movedLanes()))
                        : "Moved " + Words.count(moved.movedLogs(), "virtual log") + " and "
                                + Words.count(moved.movedLanes(), "lane") + ".");
    }
}
