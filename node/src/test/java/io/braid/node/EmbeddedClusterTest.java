package io.braid.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EmbeddedClusterTest {
    private static final int RECORDS = 300;

    /** The records are from a few bytes to 128 KiB, so they are replicated both copied and by reference. */
    @Test
    void clientsCarryOnAcrossARestartAndReadFromDiskWhatMemoryCannotHold() {
        Map<String, String> small = Map.of(
                "node.cores",
                "2",
                "segment.memory",
                "2MiB",
                "virtual-segment.size",
                "1MiB",
                "checkpoint.interval",
                "1MiB");
        Random random = new Random(1);
        List<ByteBuffer> sent = new ArrayList<>();
        try (EmbeddedCluster cluster = EmbeddedCluster.start(3, small);
                Braid braid = Braid.connect(cluster.servers())) {
            braid.admin().createStream("s", StreamConfig.defaults());
            try (Producer producer = braid.producer().build()) {
                for (int i = 0; i < RECORDS; i++) {
                    byte[] value = new byte[random.nextInt(1 << random.nextInt(12, 18))];
                    random.nextBytes(value);
                    producer.send("s", value);
                    sent.add(ByteBuffer.wrap(value));
                    if (i == RECORDS / 2) {
                        cluster.restart();
                    }
                }
            }
            List<ByteBuffer> read = new ArrayList<>();
            try (Consumer consumer = braid.consumer().streams("s").build()) {
                while (read.size() < RECORDS) {
                    consumer.poll(Duration.ofSeconds(1)).forEach(record -> read.add(ByteBuffer.wrap(record.value())));
                }
                assertThat(consumer.endPositions().get(0).offset()).isEqualTo(RECORDS);
            }
            assertThat(read).isEqualTo(sent);
        }
    }

    @Test
    void wrongArgumentsAreRefusedByName() {
        assertThatThrownBy(() -> EmbeddedCluster.start(0)).hasMessageContaining("1 to 16 nodes");
        assertThatThrownBy(() -> EmbeddedCluster.start(1, Map.of("listen", "127.0.0.1:1")))
                .hasMessageContaining("chooses listen itself");
        assertThatThrownBy(() -> EmbeddedCluster.start(1, Map.of("segment.memry", "1MiB")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("segment.memory");
    }
}
