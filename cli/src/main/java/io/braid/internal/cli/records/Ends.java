package io.braid.internal.cli.records;

import io.braid.client.Consumer;
import io.braid.client.Position;
import io.braid.client.RecordView;
import io.braid.client.StreamConfig;
import io.braid.client.StreamLane;
import io.braid.internal.cli.terminal.CommandException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Where the lanes of one stream ended when reading began. {@code --to-end} stops there, however busy the stream is. */
final class Ends {
    private final Consumer consumer;
    private final int streamlets;
    private final long[] offsets;
    private final Set<StreamLane> unfinished;

    Ends(Consumer consumer, StreamConfig config) {
        this.consumer = consumer;
        streamlets = config.streamlets();
        offsets = new long[streamlets * config.activeGroups()];
        unfinished = new LinkedHashSet<>(consumer.lanes());
        for (Position end : consumer.endPositions()) {
            long start = consumer.position(end.streamLane());
            if (start > end.offset()) {
                throw new CommandException("Offset " + start + " is past the end of the lane, which is at "
                        + end.offset() + ". Start at or before that.");
            }
            offsets[index(end.streamlet(), end.lane())] = end.offset();
        }
    }

    boolean includes(RecordView record) {
        return record.offset() < offsets[index(record.streamlet(), record.lane())];
    }

    /** Pauses the lanes that have been read to their ends, and says whether all have. */
    boolean areReached() {
        List<StreamLane> finished = unfinished.stream()
                .filter(lane -> consumer.position(lane) >= offsets[index(lane.streamlet(), lane.lane())])
                .toList();
        if (!finished.isEmpty()) {
            consumer.pause(finished);
            finished.forEach(unfinished::remove);
        }
        return unfinished.isEmpty();
    }

    private int index(int streamlet, int lane) {
        return lane * streamlets + streamlet;
    }
}
