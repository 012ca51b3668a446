package io.braid.node.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Consumer;
import io.braid.client.ConsumerGroupInfo;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamDeletedException;
import io.braid.client.StreamLane;
import io.braid.client.TransactionToken;
import io.braid.client.TransactionalProducer;
import io.braid.node.EmbeddedCluster;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class ConsumerGroupsApiTest {
    private static final Duration WAIT = Duration.ofMillis(20);

    @Test
    void aMemberThatJoinsOrLeavesStopsOnlyTheLanesThatMove(Braid braid) {
        fill(braid, "cg.sticky", 6, 60);
        Moves moves = new Moves();
        ConsumerGroupMember first =
                group(braid, "cg.sticky").listener(moves).memberName("first").build();
        assertThat(read(first, 60)).hasSize(60);

        ConsumerGroupMember second =
                group(braid, "cg.sticky").memberName("second").build();
        pollUntil(() -> second.lanes().size() == 3, first, second);
        assertThat(moves.revoked).containsExactlyInAnyOrderElementsOf(second.lanes());
        ConsumerGroupInfo info = braid.admin().describeConsumerGroup("cg.sticky");
        assertThat(info.members()).extracting(ConsumerGroupInfo.Member::name).containsExactly("first", "second");
        assertThat(info.lanes())
                .filteredOn(lane -> lane.owner().orElseThrow().name().equals("second"))
                .hasSize(3)
                .allMatch(lane -> lane.lag() == 0);

        second.close();
        pollUntil(() -> first.lanes().size() == 6, first);
        assertThat(moves.revoked).hasSize(3);
        assertThat(moves.assigned).hasSize(9);
    }

    @Test
    void anAutomaticCommitStopsAtTheRecordWhoseHandlerThrew(Braid braid) {
        fill(braid, "cg.threw", 1, 5);
        try (ConsumerGroupMember member = group(braid, "cg.threw").build()) {
            assertThatThrownBy(() -> member.poll(Duration.ofMinutes(1), record -> {
                        if (record.offset() == 3) {
                            throw new ArithmeticException();
                        }
                    }))
                    .isInstanceOf(ArithmeticException.class);
        }

        assertThat(braid.admin().committedPositions("cg.threw")).containsExactly(new Position("cg.threw", 0, 0, 3));
    }

    @Test
    void aMemberThatWasReplacedCannotCommitAndJoinsAgain(Braid braid) {
        fill(braid, "cg.stuck", 1, 4);
        Moves moves = new Moves();
        ConsumerGroupMember stuck = group(braid, "cg.stuck")
                .manualCommit()
                .listener(moves)
                .sessionTimeout(Duration.ofMillis(1500))
                .maxPollInterval(Duration.ofMillis(500))
                .build();
        read(stuck, 4);
        try (ConsumerGroupMember heir = group(braid, "cg.stuck").manualCommit().build()) {
            assertThat(read(heir, 4)).containsExactly(0, 1, 2, 3);
            heir.commit(List.of(new Position("cg.stuck", 0, 0, 1)));
            assertFails(Reason.FENCED, stuck::commit);
        }

        assertThat(read(stuck, 3)).containsExactly(1, 2, 3);
        assertThat(moves.lost).contains(new StreamLane("cg.stuck", 0, 0));
    }

    @Test
    void theStartIsStoredAtOnceAndNewStreamsAreReadWhole(Braid braid) {
        fill(braid, "cg.new.a", 1, 3);
        Consumer.Builder latest =
                braid.consumer().pattern(Pattern.compile("cg\\.new\\..*")).from(Start.latest());
        latest.consumerGroup("cg.new").build().close();
        send(braid, "cg.new.a", 1);

        ConsumerGroupMember member = latest.consumerGroup("cg.new").build();
        assertThat(read(member, 1)).containsExactly(0);
        fill(braid, "cg.new.b", 2, 2);
        assertThat(read(member, 2)).containsOnly(0, 1);
        member.commit();

        braid.admin().deleteStreams(List.of("cg.new.a"));
        assertThat(braid.admin().committedPositions("cg.new"))
                .extracting(Position::stream)
                .containsOnly("cg.new.b");
        fill(braid, "cg.new.a", 1, 2);
        assertThat(read(member, 2)).containsExactly(0, 1);
        assertThat(braid.admin().listConsumerGroups()).contains("cg.new");
        assertThat(braid.admin().listStreams(""))
                .noneMatch(stream -> stream.name().startsWith("$"));
    }

    @Test
    void aRestartFromLatestSkipsNothingThatCameAfterTheFirstStart(Braid braid) {
        fill(braid, "cg.again.a", 1, 3);
        Consumer.Builder latest =
                braid.consumer().pattern(Pattern.compile("cg\\.again\\..*")).from(Start.latest());
        latest.consumerGroup("cg.again").build().close();
        fill(braid, "cg.again.b", 1, 2);
        fill(braid, "cg.again-named", 1, 5);

        ConsumerGroupMember member =
                latest.streams("cg.again-named").consumerGroup("cg.again").build();
        assertThat(braid.admin().committedPositions("cg.again"))
                .containsExactlyInAnyOrder(
                        new Position("cg.again.a", 0, 0, 3), new Position("cg.again-named", 0, 0, 5));
        assertThat(read(member, 2)).containsExactly(0, 1);
    }

    @Test
    void closingSaysSoWhenTheLastRecordsCannotBeCommitted(Braid braid) {
        fill(braid, "cg.closing", 1, 4);
        ConsumerGroupMember stuck = group(braid, "cg.closing")
                .autoCommit(Duration.ofHours(1))
                .sessionTimeout(Duration.ofMillis(1500))
                .maxPollInterval(Duration.ofMillis(500))
                .build();
        read(stuck, 4);
        assertThat(read(group(braid, "cg.closing").build(), 4)).hasSize(4);

        assertFails(Reason.FENCED, stuck::close);
    }

    @Test
    void aSharedMemberDoesNotWaitForItsCommitIntervalToGetMoreUnits(Braid braid) {
        int lanes = 4000;
        fill(braid, "cg.units", lanes, 0);
        ConsumerGroupMember member = group(braid, "cg.units")
                .shared()
                .autoCommit(Duration.ofHours(1))
                .build();
        // Each round makes a unit of nearly every lane, and a member may have 10,000 that are not committed.
        for (int round = 0; round < 3; round++) {
            send(braid, "cg.units", 3 * lanes);
            assertThat(read(member, 3 * lanes)).doesNotHaveDuplicates();
        }
    }

    @Test
    void theDeletionOfANamedStreamIsThrownOnceAndItsSuccessorIsRead(Braid braid) {
        fill(braid, "cg.gone", 2, 2);
        ConsumerGroupMember member = group(braid, "cg.gone").build();
        read(member, 2);
        braid.admin().deleteStreams(List.of("cg.gone"));

        assertThatThrownBy(() -> member.poll(Duration.ofMinutes(1))).isInstanceOf(StreamDeletedException.class);
        assertThat(member.poll(WAIT)).isEmpty();
        assertThat(member.lanes()).isEmpty();

        fill(braid, "cg.gone", 1, 3);
        assertThat(read(member, 3)).containsExactly(0, 1, 2);
    }

    @Test
    void positionsCommitAndAbortWithTheirTransaction(Braid braid) {
        fill(braid, "cg.tx", 1, 2);
        ConsumerGroupMember member = group(braid, "cg.tx").manualCommit().build();
        TransactionalProducer producer = braid.producer().buildTransactional("cg.tx");
        read(member, 2);
        producer.begin();
        producer.includePositions(member);
        producer.abort();
        assertThat(braid.admin().committedPositions("cg.tx")).isEmpty();

        member.rewind();
        assertThat(read(member, 2)).containsExactly(0, 1);
        producer.begin();
        producer.includePositions(member);
        TransactionToken token = producer.prepare();
        member.close();
        assertFails(Reason.CONSUMER_GROUP_IN_USE, () -> braid.admin().deleteConsumerGroup("cg.tx"));
        assertFails(
                Reason.UNAVAILABLE,
                () -> braid.admin().withTimeout(Duration.ofMillis(200)).committedPositions("cg.tx"));

        send(braid, "cg.tx", 1);
        ConsumerGroupMember heir = group(braid, "cg.tx").build();
        braid.admin().commitTransaction(token);
        assertThat(heir.poll(Duration.ofMinutes(1)))
                .extracting(record -> record.position().offset())
                .containsExactly(2L);
    }

    @Test
    void aTransactionCannotCommitOnceItsLanesHaveGoneUncommitted(Braid braid) {
        fill(braid, "cg.late", 2, 20);
        ConsumerGroupMember member = group(braid, "cg.late").manualCommit().build();
        TransactionalProducer producer = braid.producer().buildTransactional("cg.late");
        producer.begin();
        read(member, 20);
        group(braid, "cg.late").manualCommit().build();
        pollUntil(() -> member.lanes().size() == 1, member);

        assertFails(Reason.FENCED, () -> producer.includePositions(member));
        assertFails(Reason.TRANSACTION_ABORTED, producer::commit);
        member.rewind();
        assertThat(member.positions()).extracting(Position::offset).containsExactly(0L);
    }

    @Test
    void eightMembersDrainOneStreamletTogether() throws Exception {
        int records = 40_000;
        try (EmbeddedCluster cluster = EmbeddedCluster.start(1, Map.of("group.size", "64KiB"));
                Braid braid = Braid.connect(cluster.servers(), Duration.ofSeconds(30))) {
            fill(braid, "backlog", 1, records);
            Set<Long> seen = ConcurrentHashMap.newKeySet();
            CountDownLatch allAtWork = new CountDownLatch(8);
            Callable<Integer> drain = () -> {
                try (ConsumerGroupMember member =
                        group(braid, "backlog").shared().build()) {
                    int count = 0;
                    while (count == 0) {
                        count = member.poll(WAIT, 1, record -> seen.add(record.offset()));
                    }
                    allAtWork.countDown();
                    allAtWork.await();
                    while (seen.size() < records) {
                        count += member.poll(WAIT, record -> seen.add(record.offset()));
                    }
                    return count;
                }
            };
            ExecutorService threads = Executors.newCachedThreadPool();
            try {
                for (Future<Integer> count : threads.invokeAll(Collections.nCopies(8, drain))) {
                    assertThat(count.get()).isGreaterThan(1);
                }
            } finally {
                threads.shutdownNow();
            }
            assertThat(braid.admin().committedPositions("backlog"))
                    .containsExactly(new Position("backlog", 0, 0, records));
        }
    }

    @Test
    void whatCannotWorkIsRefused(Braid braid) {
        fill(braid, "cg.no", 1, 0);
        assertFails(Reason.UNKNOWN_STREAM, () -> group(braid, "cg.none").build());
        assertFails(Reason.UNKNOWN_CONSUMER_GROUP, () -> braid.admin().deleteConsumerGroup("cg.none"));
        assertThatThrownBy(() -> braid.consumer().streams("cg.no").consumerGroup("x".repeat(256)))
                .hasMessageContaining("255");
        assertThatThrownBy(() ->
                        braid.consumer().lanes(new StreamLane("cg.no", 0, 0)).consumerGroup("g"))
                .hasMessageContaining("whole streams");
        assertThatThrownBy(() ->
                        group(braid, "cg.no").shared().listener(new Moves()).build())
                .hasMessageContaining("listener");

        ConsumerGroupMember member = group(braid, "cg.no").build();
        TransactionalProducer producer = braid.producer().buildTransactional("cg.no");
        producer.begin();
        assertThatThrownBy(() -> producer.includePositions(member)).hasMessageContaining("manualCommit");
        assertFails(
                Reason.CONSUMER_GROUP_IN_USE,
                () -> producer.includePositions("cg.no", List.of(new Position("cg.no", 0, 0, 0))));
    }

    private static ConsumerGroupMember.Builder group(Braid braid, String stream) {
        return braid.consumer().streams(stream).consumerGroup(stream);
    }

    private static void fill(Braid braid, String stream, int streamlets, int records) {
        braid.admin().createStream(stream, StreamConfig.defaults().withStreamlets(streamlets));
        send(braid, stream, records);
    }

    private static void send(Braid braid, String stream, int records) {
        try (Producer producer = braid.producer().build()) {
            for (int i = 0; i < records; i++) {
                byte[] number = ByteBuffer.allocate(20).putInt(i).array();
                producer.send(stream, number, number);
            }
        }
    }

    private static List<Integer> read(ConsumerGroupMember member, int records) {
        List<Integer> numbers = new ArrayList<>();
        while (numbers.size() < records) {
            member.poll(WAIT)
                    .forEach(record ->
                            numbers.add(ByteBuffer.wrap(record.value()).getInt()));
        }
        return numbers;
    }

    /** No record may come meanwhile. */
    private static void pollUntil(BooleanSupplier condition, ConsumerGroupMember... members) {
        while (!condition.getAsBoolean()) {
            Stream.of(members).forEach(member -> assertThat(member.poll(WAIT)).isEmpty());
        }
    }

    private static void assertFails(Reason reason, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        BraidException.class,
                        e -> assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason));
    }

    private static final class Moves implements ConsumerGroupMember.Listener {
        final List<StreamLane> assigned = new ArrayList<>();
        final List<StreamLane> revoked = new ArrayList<>();
        final List<StreamLane> lost = new ArrayList<>();

        @Override
        public void onAssigned(ConsumerGroupMember member, List<StreamLane> lanes) {
            assigned.addAll(lanes);
        }

        @Override
        public void onRevoked(ConsumerGroupMember member, List<StreamLane> lanes) {
            revoked.addAll(lanes);
        }

        @Override
        public void onLost(ConsumerGroupMember member, List<StreamLane> lanes) {
            lost.addAll(lanes);
        }
    }
}
