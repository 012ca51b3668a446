package io.braid.internal.cli.options;

import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that narrow a stream down to some of its lanes, as a picocli mixin. */
public final class LaneOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Option(names = "--streamlet", paramLabel = "S", description = "Only this streamlet. The first is 0.")
    private @Nullable Integer streamlet;

    @Option(names = "--lane", paramLabel = "L", description = "Only this lane of each streamlet. The first is 0.")
    private @Nullable Integer lane;

    public boolean areGiven() {
        return streamlet != null || lane != null;
    }

    /** At least one lane, and exactly one if the command was given an offset. */
    public List<StreamLane> choose(StreamInfo stream, boolean forOffset) {
        List<StreamLane> lanes = stream.lanes().stream()
                .filter(each ->
                        (streamlet == null || each.streamlet() == streamlet) && (lane == null || each.lane() == lane))
                .toList();
        int lastLane = stream.config().activeGroups() - 1;
        String choices = "--streamlet from 0 to " + (stream.config().streamlets() - 1)
                + (lastLane == 0 && lane == null ? "." : " and --lane from 0 to " + lastLane + ".");
        if (lanes.isEmpty()) {
            throw new ParameterException(
                    command.commandLine(), "Stream '" + stream.name() + "' has no such lane. Use " + choices);
        }
        if (lanes.size() > 1 && forOffset) {
            throw new ParameterException(
                    command.commandLine(),
                    "An offset needs one lane, because each lane counts its own. Choose it with " + choices);
        }
        return lanes;
    }
}
