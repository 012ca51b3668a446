package io.braid.internal.openmessaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.node.EmbeddedCluster;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DriverTest {
    private static EmbeddedCluster cluster;
    private static Braid braid;

    @BeforeAll
    static void start() {
        cluster = EmbeddedCluster.start(1);
        braid = Braid.connect(cluster.servers());
    }

    @AfterAll
    static void stop() {
        braid.close();
        cluster.close();
    }

    @Test
    void eachSubscriptionGetsEveryPayloadOnceWithItsPublishTime() {
        Inbox shared = new Inbox();
        Inbox single = new Inbox();
        List<String> sent = new ArrayList<>();
        long before = System.currentTimeMillis();
        long after;
        try (Driver first = connect("clients: 2\ncompression: lz4");
                Driver second = connect("")) {
            first.createStreams(List.of("fan"), 4);
            first.subscribe("fan", "fan-shared", shared);
            second.subscribe("fan", "fan-shared", shared);
            Publisher publisher = first.publisher("fan");
            List<CompletableFuture<Void>> outcomes = new ArrayList<>();
            for (int i = 0; i < 500; i++) {
                sent.add("payload " + i);
                outcomes.add(publisher.send(
                        i % 2 == 0 ? null : "key " + i, sent.get(i).getBytes(UTF_8)));
            }
            after = System.currentTimeMillis();
            outcomes.forEach(CompletableFuture::join);
            second.subscribe("fan", "fan-late", single);
            until(() -> shared.payloads.size() >= 500 && single.payloads.size() >= 500);
        }
        assertThat(shared.payloads).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(single.payloads).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(single.times).allSatisfy(time -> assertThat(time).isBetween(before, after));
        assertThat(braid.admin().listConsumerGroups()).doesNotContain("fan-shared", "fan-late");
    }

    @Test
    void deletesOnlyTheStreamsThatItCreated() {
        braid.admin().createStream("clean-theirs");
        try (Driver driver = connect("")) {
            driver.createStreams(List.of("clean-a", "clean-b"), 1);
            assertThatThrownBy(() -> driver.createStreams(List.of("clean-theirs"), 1))
                    .isInstanceOf(BraidException.class);
            assertThat(braid.admin().listStreams("clean-")).hasSize(3);
        }
        assertThat(braid.admin().listStreams("clean-"))
                .extracting(stream -> stream.name())
                .containsExactly("clean-theirs");
    }

    @Test
    void withoutCleanUpTheStreamsAndPositionsStay() {
        try (Driver driver = connect("cleanUp: false\nshareProducers: true\ndurability: fsync\nactiveGroups: 2")) {
            driver.createStreams(List.of("kept-a", "kept-b"), 3);
            Inbox inbox = new Inbox();
            driver.subscribe("kept-b", "kept", inbox).close();
            driver.subscribe("kept-b", "kept", inbox);
            driver.publisher("kept-a").send(null, "a".getBytes(UTF_8)).join();
            driver.publisher("kept-b").send(null, "b".getBytes(UTF_8)).join();
            until(() -> !inbox.payloads.isEmpty());
            assertThat(inbox.payloads).containsExactly("b");
        }
        StreamConfig config = braid.admin().describeStream("kept-a").config();
        assertThat(config.streamlets()).isEqualTo(3);
        assertThat(config.activeGroups()).isEqualTo(2);
        assertThat(config.durability()).isEqualTo(Durability.FSYNC);
        assertThat(braid.admin().describeConsumerGroup("kept").lag()).isZero();
    }

    @Test
    void failedSendsAreInTheirFuturesAndDoNotFailTheClose() {
        Publisher publisher;
        try (Driver driver = connect("")) {
            publisher = driver.publisher("missing");
            assertThatThrownBy(publisher.send(null, new byte[1])::join).hasCauseInstanceOf(BraidException.class);
        }
        assertThat(publisher.send(null, new byte[1])).isCompletedExceptionally();
    }

    private static Driver connect(String settings) {
        return Driver.connect(DriverSettings.parse("servers: " + cluster.servers() + "\nreplicas: 1\n" + settings));
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }

    private static final class Inbox implements Subscriber.Receiver {
        final Queue<String> payloads = new ConcurrentLinkedQueue<>();
        final Queue<Long> times = new ConcurrentLinkedQueue<>();

        @Override
        public void receive(ByteBuffer payload, long publishedEpochMillis) {
            times.add(publishedEpochMillis);
            payloads.add(UTF_8.decode(payload).toString());
        }
    }
}
