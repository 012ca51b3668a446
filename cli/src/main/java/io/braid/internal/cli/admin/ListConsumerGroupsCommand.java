package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ConsumerGroupInfo;
import io.braid.internal.cli.format.Json;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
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
        List<Json> rows = new ArrayList<>();
        for (String name : admin.listConsumerGroups()) {
            try {
                ConsumerGroupInfo group = admin.describeConsumerGroup(name);
                table.row(name, group.members().size(), group.lanes().size(), group.lag());
                rows.add(new Json()
                        .with("name", name)
                        .with("members", group.members().size())
                        .with("lanes", group.lanes().size())
                        .with("lag", group.lag()));
            } catch (BraidException e) {
                // It may have gone since it was listed.
                if (e.reason() != Reason.UNKNOWN_CONSUMER_GROUP) {
                    throw e;
                }
            }
        }
        out.println(json.isWanted() ? Json.format(rows) : table.toString());
    }
}
