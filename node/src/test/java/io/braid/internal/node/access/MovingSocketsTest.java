package io.braid.internal.node.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Permission;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamRecord;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real sockets with TLS and a user, which change cores while they carry records. */
@EnabledOnOs(OS.LINUX)
class MovingSocketsTest {
    private static final int MOVES = 6;
    private static final int EXCHANGES_PER_TURN = 15;
    private static final int BATCH = 40;

    @Test
    void aProducerAndAConsumerFollowTheirTrafficFromCoreToCore(@TempDir Path folder) {
        try (SecureCluster cluster = new SecureCluster(folder, 1, Map.of("placement.pin", "true"))) {
            cluster.addUser("user", "s", Permission.READ, Permission.WRITE);
            Admin admin = cluster.admin().admin();
            admin.createStreams(List.of("s0", "s1"), StreamConfig.defaults());
            Braid braid = cluster.connect("user");
            try (Producer producer = braid.producer().build();
                    Consumer consumer = braid.consumer()
                            .streams("s0", "s1")
                            .from(Start.earliest())
                            .build()) {
                AtomicInteger exchanges = new AtomicInteger();
                await().atMost(Duration.ofMinutes(2)).until(() -> {
                    exchange(producer, consumer, "s" + exchanges.getAndIncrement() / EXCHANGES_PER_TURN % 2);
                    Map<String, Long> metrics =
                            admin.clusterStatus().nodes().get(0).metrics();
                    return metrics.getOrDefault("braid.placement.moved.connections", 0L) >= MOVES;
                });
            }
            assertThat(admin.clusterStatus().nodes().get(0).metrics()).containsEntry("braid.broker.refused.chunks", 0L);
        }
    }

    private static void exchange(Producer producer, Consumer consumer, String stream) {
        List<CompletableFuture<Position>> sent = IntStream.range(0, BATCH)
                .mapToObj(i -> producer.send(
                        stream, ByteBuffer.allocate(5_000).putInt(i).array()))
                .toList();
        List<StreamRecord> read = new ArrayList<>();
        while (read.size() < BATCH) {
            consumer.poll(Duration.ofSeconds(1)).forEach(read::add);
        }
        for (int i = 0; i < BATCH; i++) {
            assertThat(read.get(i).position()).isEqualTo(sent.get(i).join());
            assertThat(ByteBuffer.wrap(read.get(i).value()).getInt()).isEqualTo(i);
        }
    }
}
