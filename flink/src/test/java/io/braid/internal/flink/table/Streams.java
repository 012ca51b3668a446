package io.braid.internal.flink.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.braid.client.Compression;
import io.braid.client.Consumer;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamRecord;
import io.braid.flink.SharedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Fills and reads streams of the shared cluster with the plain client. */
final class Streams {
    private Streams() {}

    static String create(int streamlets) {
        return create(SharedCluster.uniqueName("sql"), streamlets);
    }

    static String create(String name, int streamlets) {
        SharedCluster.braid().admin().createStream(name, StreamConfig.defaults().withStreamlets(streamlets));
        return name;
    }

    static OutgoingRecord record(String value) {
        return OutgoingRecord.of(bytes(value));
    }

    static void send(String stream, OutgoingRecord... records) {
        send(stream, Compression.NONE, List.of(records));
    }

    static void send(String stream, Compression compression, List<OutgoingRecord> records) {
        try (Producer producer =
                SharedCluster.braid().producer().compression(compression).build()) {
            records.forEach(record -> producer.send(stream, record));
        }
    }

    /** Waits for at least {@code count} committed records. */
    static List<StreamRecord> read(String stream, int count) {
        return read(stream, count, () -> {});
    }

    /** @param check ends the wait by throwing */
    static List<StreamRecord> read(String stream, int count, Runnable check) {
        List<StreamRecord> records = new ArrayList<>();
        try (Consumer consumer = SharedCluster.braid()
                .consumer()
                .streams(stream)
                .from(Start.earliest())
                .build()) {
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> {
                        check.run();
                        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                        return records.size() >= count;
                    });
        }
        return records;
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
