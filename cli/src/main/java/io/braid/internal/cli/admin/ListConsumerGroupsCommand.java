package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.ConsumerGroupSummary;
import io.braid.internal.node.view.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", header = "List the consumer groups, with their lag.")
final class ListConsumerGroupsCommand extends AdminCommand {
    @Mixin
    JsonOption json = new JsonOption();

    ListConsumerGroupsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        Table table = new Table().row("NAME", "MEMBERS", "LANES", "LAG");
        List<ConsumerGroupSummary> groups = ConsumerGroupSummary.of(admin, admin.listConsumerGroups());
        groups.forEach(group -> table.row(group.name(), group.members(), group.lanes(), group.lag()));
        out.println(
                json.isWanted()
                        ? Json.format(groups.stream()
                                .map(ConsumerGroupSummary::toJson)
                                .toList())
                        : table.toString());
    }
}
