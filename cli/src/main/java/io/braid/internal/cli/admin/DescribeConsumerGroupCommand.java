package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.ConsumerGroupInfo;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.ConsumerGroupName;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.ConsumerGroupJson;
import io.braid.internal.node.view.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "describe", header = "Show a consumer group's members, and its lag in each lane.")
final class DescribeConsumerGroupCommand extends AdminCommand {
    @Parameters(paramLabel = "G", converter = ConsumerGroupName.class, description = "The consumer group.")
    String name = "";

    @Mixin
    JsonOption json = new JsonOption();

    DescribeConsumerGroupCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        ConsumerGroupInfo group = admin.describeConsumerGroup(name);
        out.println(json.isWanted() ? Json.format(ConsumerGroupJson.of(group, group.lanes())) : text(group));
    }

    private static String text(ConsumerGroupInfo group) {
        Table members = new Table().row("MEMBER", "NAME");
        group.members().forEach(member -> members.row(member.id(), member.name()));
        Table lanes = new Table().row("STREAM", "STREAMLET", "LANE", "COMMITTED", "END", "LAG", "MEMBER");
        for (ConsumerGroupInfo.Lane lane : group.lanes()) {
            lanes.row(
                    lane.lane().stream(),
                    lane.lane().streamlet(),
                    lane.lane().lane(),
                    lane.committedOffset().isPresent() ? lane.committedOffset().getAsLong() : "-",
                    lane.endOffset(),
                    lane.lag(),
                    lane.owner().map(ConsumerGroupInfo.Member::id).orElse("-"));
        }
        return "Consumer group '" + group.name() + "' has "
                + Words.count(group.members().size(), "member")
                + (group.isShared() ? " in shared mode" : "") + ", and a lag of " + Words.count(group.lag(), "record")
                + ".\n\n"
                + (group.members().isEmpty() ? "" : members + "\n\n") + lanes;
    }
}
