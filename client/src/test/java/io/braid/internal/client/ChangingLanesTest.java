package io.braid.internal.client;

import static io.braid.internal.client.World.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.LaneRange;
import io.braid.client.Start;
import io.braid.client.StreamDeletedException;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.Addition;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.LookupStreams;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChangingLanesTest {
    private static final StreamLane FIRST = new StreamLane("s", 0, 0);
    private static final StreamLane THIRD = new StreamLane("s", 2, 0);

    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;
    private final BraidConsumer consumer = world.client.consumer().buildEmpty();

    @BeforeEach
    void storeTenRecordsInTheFirstLane() {
        cluster.create("s", 3);
        store("s", 0, 0, 10);
    }

    @Test
    void lanesAreAddedAtAStartOrAPositionAndThoseThatDoNotExistAreLeftOut() {
        List<StreamLane> wanted = List.of(FIRST, new StreamLane("s", 3, 0), new StreamLane("t", 0, 0));
        Map<StreamLane, StreamInfo> added = add(consumer.lookUpAsync(wanted, Start.last(2)));
        assertThat(added).containsOnlyKeys(FIRST);
        assertThat(added.get(FIRST).id()).isEqualTo(1);
        assertThat(world.read(consumer, 2)).containsExactly("8", "9");

        store("s", 2, 100, 103);
        add(consumer.lookUpAtAsync(List.of(THIRD.at(102))));
        assertThat(world.read(consumer, 1)).containsExactly("102");
        consumer.seek(THIRD.at(100));
        assertThat(world.read(consumer, 3)).isEqualTo(numbers(100, 103));
    }

    @Test
    void aHandlerRemovesALaneAtOnceAndAddsItAgain() {
        add(consumer.lookUpAsync(List.of(FIRST, THIRD), Start.earliest()));
        Addition again = world.valueOf(consumer.lookUpAtAsync(List.of(FIRST.at(7))));
        world.runMillis(100);
        int records = consumer.poll(Duration.ZERO, record -> {
            consumer.remove(List.of(FIRST));
            assertThat(consumer.lanes()).containsExactly(THIRD);
            consumer.add(again);
        });
        assertThat(records).isEqualTo(1);
        assertThat(world.read(consumer, 3)).isEqualTo(numbers(7, 10));
        assertNothingMore();
    }

    @Test
    void aLaneIsReadRangeAfterRange() {
        for (int first : new int[] {6, 0, 3}) {
            add(consumer.lookUpRangesAsync(List.of(new LaneRange(FIRST, first, first + 3))));
            assertThat(consumer.endedLanes()).isEmpty();
            assertThat(world.read(consumer, 3)).isEqualTo(numbers(first, first + 3));
            assertThat(consumer.endedLanes()).containsExactly(FIRST);
            consumer.remove(consumer.endedLanes());
        }
        assertNothingMore();
        assertThat(consumer.hasEnded()).isFalse();
        assertThat(world.broker.sessions).isEmpty();
    }

    @Test
    void aStreamThatIsRemovedDuringItsLookupStaysAway() {
        cluster.brokerId = 2;
        add(consumer.lookUpAsync(List.of(FIRST), Start.offset(0)));
        int lookups = cluster.requests.size();
        world.simulator.runUntil("a lookup", () -> cluster.requests.size() > lookups);
        consumer.remove(List.of(FIRST));
        cluster.brokerId = 0;
        assertNothingMore();
        assertThat(consumer.lanes()).isEmpty();
    }

    @Test
    void aPausedLaneOfADeletedStreamIsNotTakenForOneOfItsSuccessor() {
        add(consumer.lookUpAsync(List.of(FIRST), Start.earliest()));
        consumer.pause(List.of(FIRST));
        cluster.delete("s");
        cluster.create("s", 3);
        store("s", 0, 0, 20);
        store("s", 2, 100, 101);
        add(consumer.lookUpAtAsync(List.of(THIRD.at(100))));
        assertThat(world.read(consumer, 1)).containsExactly("100");

        consumer.resume(List.of(FIRST));
        world.runMillis(100);
        assertThatThrownBy(() -> consumer.poll(Duration.ZERO))
                .isInstanceOfSatisfying(
                        StreamDeletedException.class,
                        e -> assertThat(e.streamId()).isEqualTo(1));
        consumer.remove(List.of(FIRST));
        add(consumer.lookUpAsync(List.of(FIRST), Start.last(1)));
        assertThat(world.read(consumer, 1)).containsExactly("19");
    }

    @Test
    void aSuccessorThatIsAddedDuringALongLookupIsNotTakenForDeleted() {
        List<StreamLane> lanes = readManyStreams();
        lanes.forEach(lane -> cluster.delete(lane.stream()));
        String name = awaitTheFirstOfManyPages();

        consumer.remove(lanes);
        cluster.create(name, 1);
        assertCanBeAddedAndRead(new StreamLane(name, 0, 0));
    }

    @Test
    void aLaneThatIsAddedAfterAGrantOutlivesAnOlderRefusalOfItsStream() {
        List<StreamLane> lanes = readManyStreams();
        lanes.forEach(lane -> cluster.hidden.add(lane.stream()));
        cluster.refusal = request -> request instanceof Fetch ? ErrorCode.UNAVAILABLE.because("Busy.") : null;
        String name = awaitTheFirstOfManyPages();

        consumer.remove(
                lanes.stream().filter(lane -> !lane.stream().equals(name)).toList());
        cluster.hidden.clear();
        cluster.refusal = request -> null;
        assertCanBeAddedAndRead(new StreamLane(name, 1, 0));
    }

    @Test
    void aLaneIsReadOnceAndWholeStreamsStayWhole() {
        add(consumer.lookUpAsync(List.of(FIRST), Start.earliest()));
        assertThatThrownBy(() -> add(consumer.lookUpAsync(List.of(THIRD, FIRST), Start.earliest())))
                .hasMessageContaining("reads s/0/0 already");
        assertThatThrownBy(() -> consumer.lookUpAtAsync(List.of(THIRD.at(0), THIRD.at(1))))
                .hasMessageContaining("named twice");
        assertThat(consumer.lanes()).containsExactly(FIRST);

        BraidConsumer whole = world.valueOf(world.client.consumer().streams("s").buildAsync());
        assertThatThrownBy(() -> whole.remove(List.of(FIRST))).hasMessageContaining("all of 's'");
        assertThat(world.failureOf(whole.lookUpAtAsync(List.of(FIRST.at(0))), IllegalArgumentException.class))
                .hasMessageContaining("all of 's'");
        assertThatThrownBy(() -> world.client.consumer().streams("s").buildEmpty())
                .hasMessageContaining("An empty consumer");
    }

    @Test
    void fiftyThousandLanesComeAndGoInAFewRequests() {
        List<StreamLane> lanes = IntStream.range(0, 5)
                .mapToObj(i -> cluster.create("wide" + i, 10_000).name())
                .flatMap(name -> IntStream.range(0, 10_000).mapToObj(i -> new StreamLane(name, i, 0)))
                .toList();
        store("wide4", 9_999, 0, 1);
        assertThat(add(consumer.lookUpAsync(lanes, Start.earliest()))).hasSize(50_000);
        assertThat(world.read(consumer, 1)).containsExactly("0");
        consumer.remove(lanes);
        assertNothingMore();
        assertThat(world.broker.sessions).isEmpty();
        assertThat(cluster.requests).hasSizeLessThan(50);
    }

    private List<StreamLane> readManyStreams() {
        List<StreamLane> lanes = IntStream.range(0, 4000)
                .mapToObj(i -> new StreamLane(cluster.create("many" + i, 2).name(), 0, 0))
                .toList();
        add(consumer.lookUpAsync(lanes, Start.earliest()));
        world.runMillis(100);
        cluster.requests.clear();
        return lanes;
    }

    /** Returns a name that the page has answered. */
    private String awaitTheFirstOfManyPages() {
        Supplier<Optional<LookupStreams>> page = () -> cluster.requests(LookupStreams.class).stream()
                .filter(lookup -> lookup.names().size() > 1000)
                .findFirst();
        world.simulator.runUntil("a long lookup", () -> page.get().isPresent());
        return page.get().orElseThrow().names().get(50);
    }

    private void assertCanBeAddedAndRead(StreamLane lane) {
        add(consumer.lookUpAtAsync(List.of(lane.at(0))));
        world.runMillis(2000);
        store(lane.stream(), lane.streamlet(), 0, 1);
        assertThat(world.read(consumer, 1)).containsExactly("0");
    }

    private Map<StreamLane, StreamInfo> add(CompletableFuture<Addition> lookup) {
        return consumer.add(world.valueOf(lookup));
    }

    private void store(String stream, int lane, int from, int to) {
        world.broker.store(cluster.laneId(stream, lane), from, numbers(from, to).toArray(String[]::new));
    }

    private void assertNothingMore() {
        world.runMillis(2000);
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
    }
}
