package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.GroupInfo;
import io.braid.client.StreamLane;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.options.LaneOptions;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "groups",
        header = "List the groups of a stream's lanes.",
        description = "'braid consume --range' reads one, so that several readers can share a lane's backlog.",
        sortOptions = false)
final class GroupsCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = StreamName.class, description = "The stream to look at.")
    String name = "";

    @Mixin
    LaneOptions lanes = new LaneOptions();

    @Mixin
    JsonOption json = new JsonOption();

    GroupsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        Table table = new Table().row("STREAMLET", "LANE", "GROUP", "RANGE", "STATE");
        List<Json> objects = new ArrayList<>();
        for (StreamLane lane : lanes.choose(admin.describeStream(name), false)) {
            for (GroupInfo group : admin.listGroups(lane)) {
                String range =
                        group.range().firstOffset() + ".." + group.range().endOffset();
                table.row(lane.streamlet(), lane.lane(), group.number(), range, group.isClosed() ? "closed" : "active");
                objects.add(new Json()
                        .with("streamlet", lane.streamlet())
                        .with("lane", lane.lane())
                        .with("group", group.number())
                        .with("first_offset", group.range().firstOffset())
                        .with("end_offset", group.range().endOffset())
                        .with("range", range)
                        .with("closed", group.isClosed()));
            }
        }
        out.println(json.isWanted() ? Json.format(objects) : table.toString());
    }
}
