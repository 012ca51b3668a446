package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.client.Compression;
import io.braid.client.Consumer;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Fills and reads streams of the shared cluster with the plain client. */
public final class Streams {
    private Streams() {}

    public static String create(int streamlets) {
        return create(SharedCluster.uniqueName("stream"), streamlets);
    }

    public static String create(String name, int streamlets) {
        SharedCluster.braid().admin().createStream(name, StreamConfig.defaults().withStreamlets(streamlets));
        return name;
    }

    public static OutgoingRecord record(String value) {
        return OutgoingRecord.of(bytes(value));
    }

    public static void send(String stream, OutgoingRecord... records) {
        send(stream, Compression.NONE, List.of(records));
    }

    public static void send(String stream, Compression compression, List<OutgoingRecord> records) {
        try (Producer producer =
                SharedCluster.braid().producer().compression(compression).build()) {
            records.forEach(record -> producer.send(stream, record));
        }
    }

    /** All the committed records that can be read now. */
    public static List<StreamRecord> read(String stream) {
        List<StreamRecord> records = new ArrayList<>();
        try (Consumer consumer = SharedCluster.braid()
                .consumer()
                .streams(stream)
                .from(Start.earliest())
                .build()) {
            for (Position end : consumer.endPositions()) {
                while (consumer.position(end.streamLane()) < end.offset()) {
                    records.addAll(consumer.poll(Duration.ofMillis(10)));
                }
            }
        }
        return records;
    }

    public static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    public static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
