package io.braid.internal.bench.history;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import java.io.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Braid's own clients, each with connections of its own. */
final class BraidClients implements Clients {
    private final String servers;
    private final List<StreamLane> lanes;
    private final Map<StreamLane, Integer> numbers = new HashMap<>();
    private final List<Runnable> closers = new CopyOnWriteArrayList<>();

    BraidClients(String servers, List<StreamLane> lanes) {
        this.servers = servers;
        this.lanes = lanes;
        lanes.forEach(lane -> numbers.put(lane, numbers.size()));
    }

    static Braid connect(String servers) {
        return Braid.connect(servers, Duration.ofSeconds(30));
    }

    @Override
    public Writer newWriter() {
        Braid braid = connect(servers);
        Producer producer =
                braid.producer().deliveryTimeout(TIMEOUT).maxBlock(TIMEOUT).build();
        closers.add(() -> producer.close(Duration.ZERO));
        closers.add(braid::close);
        return (lane, value, receipt, onFailure) -> producer.send(
                        lanes.get(lane).stream(),
                        OutgoingRecord.of(value).withStreamlet(lanes.get(lane).streamlet()))
                .whenComplete((position, failure) -> {
                    if (failure == null) {
                        receipt.acknowledged(number(position), position.offset());
                    } else {
                        onFailure.accept(failure);
                    }
                });
    }

    @Override
    public Reader newReader(String name, boolean follows) {
        Braid braid = connect(servers);
        closers.add(braid::close);
        Consumer consumer = braid.consumer()
                .lanes(lanes)
                .from(Start.earliest())
                .timeout(TIMEOUT)
                .build();
        List<Position> end = follows ? List.of() : consumer.endPositions();
        return new Reader() {
            @Override
            public void poll(History.Reading reading) {
                for (StreamRecord record : consumer.poll(POLL)) {
                    reading.read(number(record.position()), record.offset(), record.value());
                }
            }

            @Override
            public boolean isAtEnd() {
                return !follows && end.stream().allMatch(last -> consumer.position(last.streamLane()) >= last.offset());
            }
        };
    }

    @Override
    public void close() {
        for (Runnable closer : closers) {
            try {
                closer.run();
            } catch (SendException cutShort) {
                // Records are still pending only after a run has failed for another reason.
            }
        }
    }

    private int number(Position position) {
        return requireNonNull(numbers.get(position.streamLane()), "a lane of these streams");
    }
}
