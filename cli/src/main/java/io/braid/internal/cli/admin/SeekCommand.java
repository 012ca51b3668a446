package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.ConsumerGroupName;
import io.braid.internal.cli.options.LaneOptions;
import io.braid.internal.cli.options.StartConverter;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "seek",
        header = "Set where a consumer group goes on.",
        description = "It must have no members. One that does not exist yet is created.",
        sortOptions = false)
final class SeekCommand extends AdminCommand {
    @Parameters(index = "0", paramLabel = "G", converter = ConsumerGroupName.class, description = "The consumer group.")
    String name = "";

    @Parameters(
            index = "1..*",
            paramLabel = "STREAM",
            converter = StreamName.class,
            description = "Default: all streams that it has read.")
    List<String> streams = new ArrayList<>();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "START",
            converter = StartConverter.class,
            description = "earliest, latest, an OFFSET in one lane, -N for each lane's last N records, a time such as"
                    + " 2031-05-04T12:00:00Z, or an age such as 15m.")
    Start to = Start.earliest();

    @Mixin
    LaneOptions lanes = new LaneOptions();

    SeekCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        List<String> names = (streams.isEmpty()
                        ? admin.describeConsumerGroup(name).lanes().stream().map(lane -> lane.lane().stream())
                        : streams.stream())
                .distinct()
                .toList();
        require(to.kind() != Start.Kind.OFFSET || names.size() == 1, "An offset needs one lane. Name one STREAM.");
        List<Position> positions = names.stream()
                .flatMap(stream -> positionsIn(admin, stream).stream())
                .toList();
        admin.commitPositions(name, positions);
        Table table = new Table().row("STREAM", "STREAMLET", "LANE", "COMMITTED");
        positions.forEach(each -> table.row(each.stream(), each.streamlet(), each.lane(), each.offset()));
        out.println("Moved consumer group '" + name + "'.\n\n" + table);
    }

    private List<Position> positionsIn(Admin admin, String stream) {
        boolean byOffset = to.kind() == Start.Kind.OFFSET;
        Set<StreamLane> chosen = Set.copyOf(lanes.choose(admin.describeStream(stream), byOffset));
        List<Position> found = admin.findPositions(stream, byOffset ? Start.latest() : to).stream()
                .filter(position -> chosen.contains(position.streamLane()))
                .toList();
        if (byOffset && to.value() > found.get(0).offset()) {
            throw new CommandException("Offset " + to.value() + " is past the end of the lane, which is at "
                    + found.get(0).offset() + ". Choose that or an earlier one.");
        }
        return byOffset ? List.of(found.get(0).streamLane().at(to.value())) : found;
    }
}
