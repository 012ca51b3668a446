package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.cli.options.LaneOptions;
import io.braid.internal.cli.options.StartConverter;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.Terminal;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "trim", header = "Delete a stream's older records.", sortOptions = false)
final class TrimCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = StreamName.class, description = "The stream to trim.")
    String name = "";

    @Option(
            names = "--before",
            required = true,
            paramLabel = "START",
            converter = StartConverter.class,
            description = "The first record to keep: an OFFSET in one lane, -N for each lane's last N records (aborted"
                    + " ones count), a time such as 2031-05-04T12:00:00Z, an age such as 7d, or latest to keep none.")
    Start before = Start.earliest();

    @Mixin
    LaneOptions lanes = new LaneOptions();

    TrimCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        boolean byOffset = before.kind() == Start.Kind.OFFSET;
        List<StreamLane> chosen = lanes.choose(admin.describeStream(name), byOffset);
        Set<StreamLane> wanted = Set.copyOf(chosen);
        List<Position> starts = byOffset
                ? List.of(new Position(
                        name, chosen.get(0).streamlet(), chosen.get(0).lane(), before.value()))
                : admin.findPositions(name, before).stream()
                        .filter(start -> wanted.contains(start.streamLane()))
                        .toList();
        out.println("Trimmed stream " + name + ".\n\n" + StreamListing.offsets("START", admin.trimLanes(starts)));
    }
}
