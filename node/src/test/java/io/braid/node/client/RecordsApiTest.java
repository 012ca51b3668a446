package io.braid.node.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.client.Compression;
import io.braid.client.Consumer;
import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(SharedCluster.class)
class RecordsApiTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    @ParameterizedTest
    @EnumSource(Compression.class)
    void everyPartOfARecordComesBack(Compression compression, Braid braid) {
        String stream = braid.admin().createStream("parts-" + compression).name();
        byte[] value = bytes("value ".repeat(100));
        try (Producer producer = braid.producer().compression(compression).build()) {
            producer.send(
                    stream,
                    OutgoingRecord.of(value)
                            .withKeys(List.of(bytes("first"), bytes("second")))
                            .withHeader("größe", bytes("1"))
                            .withTimestamp(1234)
                            .withVersion(7));
            producer.send(stream, new byte[0], null);
        }

        List<StreamRecord> records = read(braid.consumer().streams(stream).build(), 2);
        assertThat(records.get(0).value()).isEqualTo(value);
        assertThat(records.get(0).keys()).containsExactly(bytes("first"), bytes("second"));
        assertThat(records.get(0).headers()).containsExactly(Header.of("größe", bytes("1")));
        assertThat(records.get(0).timestamp()).isEqualTo(1234);
        assertThat(records.get(0).version()).hasValue(7);
        assertThat(records.get(1).key()).isEmpty();
        assertThat(records.get(1).value()).isNull();
        assertThat(records.get(1).version()).isEmpty();
    }

    @Test
    void threadsThatShareASmallBufferKeepTheirOrderPerKey(Braid braid) {
        braid.admin()
                .createStream(
                        "threads", StreamConfig.defaults().withStreamlets(4).withActiveGroups(2));
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try (Producer producer =
                braid.producer().chunkBytes(512).bufferBytes(16 << 10).build()) {
            IntStream.range(0, 4)
                    .mapToObj(thread -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 5000)
                                    .forEach(i -> producer.send("threads", bytes("key" + thread), bytes("" + i))),
                            threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            threads.shutdown();
        }

        Consumer consumer =
                braid.consumer().streams("threads").bufferBytes(16 << 10).build();
        Map<String, Integer> counts = new HashMap<>();
        for (StreamRecord record : read(consumer, 20_000)) {
            assertThat(text(record.value())).isEqualTo("" + (counts.merge(text(record.key()), 1, Integer::sum) - 1));
        }
        assertThat(consumer.positions()).isEqualTo(consumer.endPositions());
    }

    @Test
    void aRecordAtTheLimitPassesBuffersThatAreFarSmaller(Braid braid) {
        byte[] value = new byte[braid.admin().createStream("large").config().maxRecordBytes()];
        new Random(1).nextBytes(value);
        Producer producer = braid.producer().bufferBytes(1024).build();
        producer.send("large", value).join();

        assertThatThrownBy(() -> producer.send("large", new byte[1], value)).isInstanceOf(SendException.class);
        Consumer consumer = braid.consumer().streams("large").bufferBytes(1024).build();
        assertThat(Arrays.mismatch(read(consumer, 1).get(0).value(), value)).isEqualTo(-1);
    }

    @Test
    void seeksFindOffsetsAndTimes(Braid braid) {
        StreamLane lane = braid.admin().createStream("seeks").lanes().get(0);
        try (Producer producer = braid.producer().chunkBytes(128).build()) {
            IntStream.range(0, 100)
                    .forEach(i -> producer.send("seeks", OutgoingRecord.of(null).withTimestamp(10L * i)));
        }
        Consumer consumer = braid.consumer().lanes(lane).from(Start.last(3)).build();
        assertThat(read(consumer, 3).get(0).offset()).isEqualTo(97);

        consumer.seek(Start.time(Instant.ofEpochMilli(425)));
        assertThat(read(consumer, 57).get(0).offset()).isEqualTo(43);
        consumer.pause(List.of(lane));
        consumer.seek(lane.at(99));
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
        consumer.resume(List.of(lane));
        assertThat(read(consumer, 1).get(0).offset()).isEqualTo(99);
        consumer.seek(lane.at(101));
        assertThatThrownBy(() -> consumer.poll(LONG)).hasMessageContaining("past the end");
    }

    @Test
    void aWaitingPollEndsWithARecordAWakeUpOrAClose(Braid braid) {
        braid.admin().createStream("waits");
        Producer producer = braid.producer().build();
        producer.send("waits", bytes("old")).join();
        Consumer consumer =
                braid.consumer().streams("waits").from(Start.latest()).build();

        assertThat(pollDuring(consumer, () -> producer.send("waits", bytes("new"))))
                .extracting(StreamRecord::offset)
                .containsExactly(1L);
        assertThat(pollDuring(consumer, consumer::wakeUp)).isEmpty();
        assertThat(pollDuring(consumer, braid::close)).isEmpty();
    }

    @Test
    void aDeletedStreamIsThrownByPollAndByClose(Braid braid) {
        braid.admin().createStream("doomed");
        Producer producer = braid.producer().build();
        producer.send("doomed", bytes("a")).join();
        Consumer consumer =
                braid.consumer().streams("doomed").from(Start.latest()).build();
        braid.admin().deleteStream("doomed");

        assertThatThrownBy(() -> consumer.poll(LONG)).hasMessageContaining("deleted");
        producer.send("doomed", bytes("b"));
        assertThatThrownBy(braid::close).isInstanceOf(SendException.class).hasMessageContaining("deleted");
    }

    @Test
    void aCallbackMaySendButNotWait(Braid braid) {
        braid.admin().createStream("callbacks");
        Producer producer = braid.producer().linger(LONG).build();
        CompletableFuture<Position> first = producer.send("callbacks", bytes("a"));
        CompletableFuture<?> waiting = first.thenRun(producer::flush);
        CompletableFuture<Position> second = first.thenCompose(position -> producer.send("callbacks", bytes("b")));
        producer.flush();
        producer.flush();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(second.join().offset()).isEqualTo(1);
    }

    private static List<StreamRecord> pollDuring(Consumer consumer, Runnable event) {
        CompletableFuture<List<StreamRecord>> records = new CompletableFuture<>();
        Thread poller = new Thread(() -> records.completeAsync(() -> consumer.poll(Duration.ofDays(1)), Runnable::run));
        poller.setDaemon(true);
        poller.start();
        await().atMost(LONG).until(() -> poller.getState() == Thread.State.TIMED_WAITING);
        event.run();
        return records.orTimeout(1, TimeUnit.MINUTES).join();
    }

    private static List<StreamRecord> read(Consumer consumer, int count) {
        List<StreamRecord> records = new ArrayList<>();
        while (records.size() < count) {
            assertThat(records.addAll(consumer.poll(LONG))).as("more records").isTrue();
        }
        assertThat(records).hasSize(count);
        return records;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
