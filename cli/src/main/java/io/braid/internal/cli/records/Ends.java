package io.braid.internal.cli.records;

import io.braid.client.Consumer;
import io.braid.client.Position;
import io.braid.client.RecordView;
import io.braid.client.StreamLane;
import io.braid.internal.cli.terminal.CommandException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a consumer's lanes ended when reading began. {@code --to-end} stops there, however busy the streams are. */
final class Ends {
    private final Consumer consumer;
    private final Map<StreamLane, Long> unfinished = new HashMap<>();

    /** Records come a chunk at a time, so most are of the same lane as the last. */
    private @Nullable StreamLane current;

    private long currentEnd;

    Ends(Consumer consumer) {
        this.consumer = consumer;
        for (Position end : consumer.endPositions()) {
            long start = consumer.position(end.streamLane());
            if (start > end.offset()) {
                throw new CommandException("Offset " + start + " is past the end of the lane, which is at "
                        + end.offset() + ". Start at or before that.");
            }
            unfinished.put(end.streamLane(), end.offset());
        }
    }

    /** A lane that has appeared since has no records to include. */
    boolean includes(RecordView record) {
        if (current == null
                || current.streamlet() != record.streamlet()
                || current.lane() != record.lane()
                || !current.stream().equals(record.stream())) {
            current = new StreamLane(record.stream(), record.streamlet(), record.lane());
            currentEnd = unfinished.getOrDefault(current, 0L);
        }
        return record.offset() < currentEnd;
    }

    /** Pauses the lanes that have been read to their ends, and says whether all that the consumer still has have. */
    boolean areReached() {
        List<StreamLane> finished = new ArrayList<>();
        boolean all = true;
        for (Position position : consumer.positions()) {
            Long end = unfinished.get(position.streamLane());
            if (end != null && position.offset() >= end) {
                finished.add(position.streamLane());
            } else if (end != null) {
                all = false;
            }
        }
        if (!finished.isEmpty()) {
            consumer.pause(finished);
            finished.forEach(unfinished::remove);
        }
        return all;
    }
}
