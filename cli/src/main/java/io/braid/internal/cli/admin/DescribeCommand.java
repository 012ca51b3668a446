package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Position;
import io.braid.client.StreamInfo;
import io.braid.client.StreamUsage;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import io.braid.internal.node.view.StreamJson;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        header = "Show a stream's configuration, what it holds, and where each lane starts and ends.")
final class DescribeCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = StreamName.class, description = "The stream to describe.")
    String name = "";

    @Mixin
    JsonOption json = new JsonOption();

    DescribeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        StreamInfo stream = admin.describeStream(name);
        StreamUsage usage = admin.usage(List.of(name)).get(name);
        if (usage == null) {
            throw new CommandException("Stream '" + name + "' has just been deleted.");
        }
        List<Position> starts = usage.startPositions();
        List<Position> ends = usage.endPositions();
        Table summary = StreamListing.table();
        StreamListing.addRow(summary, stream, usage);
        Table table = new Table().row("STREAMLET", "LANE", "START", "END");
        List<Json> lanes = new ArrayList<>();
        for (int i = 0; i < starts.size(); i++) {
            Position start = starts.get(i);
            long end = ends.get(i).offset();
            table.row(start.streamlet(), start.lane(), start.offset(), end);
            lanes.add(new Json()
                    .with("streamlet", start.streamlet())
                    .with("lane", start.lane())
                    .with("start_offset", start.offset())
                    .with("end_offset", end));
        }
        out.println(
                json.isWanted()
                        ? Json.format(StreamJson.of(stream, usage).with("lanes", lanes))
                        : summary + "\n\n" + StreamListing.details(stream.config()) + "\n\n" + table);
    }
}
