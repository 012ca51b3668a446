package io.braid.internal.cli.perf;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.RecordView;
import io.braid.client.StreamLane;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.IntStream;

/** A Braid consumer that reads through the reusable view. */
final class BraidReceiver implements LoadTarget.Receiver {
    private final Braid braid;
    private final Lanes lanes;
    private final Consumer consumer;
    private String currentStream = "";
    private int currentFirstLane;

    /** Takes the client over. */
    BraidReceiver(Braid braid, Lanes lanes, int firstLane, int endLane) {
        this.braid = braid;
        this.lanes = lanes;
        consumer = braid.consumer()
                .lanes(IntStream.range(firstLane, endLane)
                        .boxed()
                        .flatMap(lane -> IntStream.range(0, lanes.activeGroups())
                                .mapToObj(slot -> new StreamLane(lanes.stream(lane), lanes.streamlet(lane), slot)))
                        .toList())
                .build();
    }

    @Override
    public void poll(Duration timeout, LoadTarget.Arrivals arrivals) {
        consumer.poll(timeout, record -> arrivals.arrived(lane(record), Objects.requireNonNull(record.value())));
    }

    @Override
    public void close() {
        braid.close();
    }

    /** Records come a chunk at a time, so the name is parsed once per chunk at most. */
    private int lane(RecordView record) {
        if (!record.stream().equals(currentStream)) {
            currentStream = record.stream();
            currentFirstLane = lanes.lane(currentStream, 0);
        }
        return currentFirstLane + record.streamlet();
    }
}
