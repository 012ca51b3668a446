package io.braid.node.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Admin;
import io.braid.client.BehindStartException;
import io.braid.client.Braid;
import io.braid.client.BraidException.Reason;
import io.braid.client.Consumer;
import io.braid.client.LaneRange;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.ResetPolicy;
import io.braid.client.SendException;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamLane;
import io.braid.client.StreamUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Streams that appear, grow, lose their start, and end while clients use them. */
@ExtendWith(SharedCluster.class)
class StreamLifeApiTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    @Test
    void aPatternSeesTheStreamsThatAProducerCreatesAndLetsGoOfDeletedOnes(Braid braid) {
        braid.admin().createStreams(List.of("device.old", "devices"), StreamConfig.defaults());
        Consumer consumer =
                braid.consumer().pattern(Pattern.compile("device\\..*")).build();
        List<String> names = numbers(0, 300).stream().map("device."::concat).toList();

        try (Producer producer = braid.producer()
                .createMissingStreams(StreamConfig.defaults().withStreamlets(2))
                .build()) {
            producer.send("devices", "other".getBytes(UTF_8));
            names.forEach(name -> producer.send(name, name.getBytes(UTF_8)));
        }

        assertThat(read(consumer, 300)).containsExactlyInAnyOrderElementsOf(names);
        assertThat(consumer.lanes()).hasSize(601);
        braid.admin().deleteStreams(names);
        await().atMost(LONG)
                .until(() -> consumer.poll(Duration.ofMillis(50)).isEmpty()
                        && consumer.lanes().size() == 1);
        assertThat(consumer.hasEnded()).isFalse();
    }

    @Test
    void runningClientsUseAddedStreamlets(Braid braid) {
        braid.admin().createStream("growing");
        Consumer consumer = braid.consumer().streams("growing").build();
        Producer producer = braid.producer().build();
        producer.send("growing", null, null).join();

        braid.admin().alterStream("growing", config -> config.withStreamlets(3));

        OutgoingRecord last = OutgoingRecord.of("new".getBytes(UTF_8)).withStreamlet(2);
        await().atMost(LONG)
                .ignoreException(IllegalArgumentException.class)
                .until(() -> producer.send("growing", last).join().streamlet() == 2);
        assertThat(read(consumer, 2)).containsExactlyInAnyOrder(null, "new");
        assertThat(consumer.lanes()).hasSize(3);
    }

    @Test
    void aReaderBehindTheStartFailsOrResetsAsItChose(Braid braid) {
        StreamLane lane = fill(braid, "trimmed", 10);

        assertThat(braid.admin().trimStream("trimmed", Start.offset(7))).containsExactly(lane.at(7));

        Consumer.Builder behind = braid.consumer().lanes(lane).from(Start.offset(2));
        assertThatThrownBy(() -> behind.build().poll(LONG))
                .isInstanceOfSatisfying(
                        BehindStartException.class,
                        thrown -> assertThat(thrown.startOffset()).isEqualTo(7));
        assertThat(read(behind.whenBehindStart(ResetPolicy.EARLIEST).build(), 3))
                .isEqualTo(numbers(7, 10));
        Consumer latest = behind.whenBehindStart(ResetPolicy.LATEST).build();
        await().atMost(LONG).until(() -> latest.poll(Duration.ofMillis(50)).isEmpty() && latest.position(lane) == 10);
        assertThat(read(braid.consumer().lanes(lane).build(), 3)).isEqualTo(numbers(7, 10));
    }

    @Test
    void aSealedStreamRefusesRecordsAndItsConsumersEnd(Braid braid) {
        StreamLane lane = fill(braid, "ending", 3);
        Consumer consumer = braid.consumer().streams("ending").build();

        assertThat(braid.admin().sealStream("ending")).containsExactly(lane.at(3));

        assertThat(readToEnd(consumer)).isEqualTo(numbers(0, 3));
        Producer producer = braid.producer().build();
        producer.send("ending", null, null);
        assertThatThrownBy(producer::close).isInstanceOfSatisfying(SendException.class, refusal -> {
            assertThat(refusal.reason()).isEqualTo(Reason.SEALED);
            assertThat(refusal.mayHaveBeenStored()).isFalse();
        });
    }

    @Test
    void aRangeIsReadWholeAndNoFurther(Braid braid) {
        StreamLane lane = fill(braid, "ranged", 10);

        assertThat(braid.admin().listGroups("ranged", 0))
                .singleElement()
                .satisfies(group -> assertThat(group.range()).isEqualTo(new LaneRange(lane, 0, 10)));
        assertThat(readToEnd(braid.consumer().ranges(new LaneRange(lane, 3, 6)).build()))
                .isEqualTo(numbers(3, 6));
    }

    @Test
    void usageGivesBytesAndTheLastWrite(Braid braid) {
        Admin admin = braid.admin();
        StreamLane lane = fill(braid, "metered", 10);
        admin.createStream("unused");

        var usage = admin.usage(List.of("metered", "absent", "unused"));

        assertThat(usage).containsOnlyKeys("metered", "unused");
        StreamUsage metered = usage.get("metered");
        assertThat(metered.storedBytes()).isGreaterThan(10);
        assertThat(metered.lastWrite()).isPresent();
        assertThat(metered.endPositions()).containsExactly(lane.at(10));
        assertThat(usage.get("unused").storedBytes()).isZero();
        assertThat(usage.get("unused").lastWrite()).isEmpty();
    }

    private static StreamLane fill(Braid braid, String stream, int records) {
        StreamLane lane = braid.admin().createStream(stream).lanes().get(0);
        try (Producer producer = braid.producer().build()) {
            numbers(0, records).forEach(value -> producer.send(stream, value.getBytes(UTF_8)));
        }
        return lane;
    }

    private static List<String> read(Consumer consumer, int count) {
        List<String> values = new ArrayList<>();
        await().atMost(LONG).until(() -> {
            pollInto(values, consumer);
            return values.size() >= count;
        });
        return values;
    }

    private static List<String> readToEnd(Consumer consumer) {
        List<String> values = new ArrayList<>();
        await().atMost(LONG).until(() -> {
            pollInto(values, consumer);
            return consumer.hasEnded();
        });
        return values;
    }

    private static void pollInto(List<String> values, Consumer consumer) {
        consumer.poll(Duration.ofMillis(50))
                .forEach(record -> values.add(record.value() == null ? null : new String(record.value(), UTF_8)));
    }

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }
}
