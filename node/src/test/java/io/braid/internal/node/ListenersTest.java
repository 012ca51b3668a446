package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Braid;
import io.braid.client.NodeStatus;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.runtime.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenersTest {
    private final List<String> addresses =
            FreePorts.pick(4).stream().map(port -> "127.0.0.1:" + port).toList();
    private final String main = addresses.get(0);
    private final String external = addresses.get(1);

    @TempDir
    Path folder;

    @Test
    void eachClientIsToldTheAddressesOfItsOwnListener() {
        try (Node node = start(external);
                Braid inside = Braid.connect(main);
                Braid outside = Braid.connect(external)) {
            assertThat(inside.admin().clusterStatus().nodes())
                    .extracting(NodeStatus::address)
                    .containsExactly(main);
            assertThat(outside.admin().clusterStatus().nodes())
                    .extracting(NodeStatus::address)
                    .containsExactly(external);
            outside.admin().createStream("s");
            assertThat(outside.admin().findPositions("s", Start.latest())).hasSize(1);
        }
    }

    @Test
    void aClientThatCannotReachAnAdvertisedAddressSaysExactlyThat() {
        String nowhere = addresses.get(3);
        String phrase = "Node 0 advertises " + nowhere + ", which this client cannot reach.";
        Duration patience = Duration.ofSeconds(2);
        try (Node node = start(nowhere);
                Braid outside = Braid.connect(external)) {
            outside.admin().createStream("s");
            Producer producer = outside.producer().deliveryTimeout(patience).build();
            producer.send("s", new byte[1]);

            assertThatThrownBy(() ->
                            outside.consumer().streams("s").timeout(patience).build())
                    .hasMessageContaining(phrase);
            assertThatThrownBy(producer::close).hasMessageContaining(phrase);
        }
    }

    private Node start(String advertised) {
        Node node = Node.start(NodeSettings.from(Map.of(
                "data.dir",
                folder.toString(),
                "listen",
                main,
                "external.listen",
                external,
                "external.advertise",
                advertised,
                "http.listen",
                "none",
                "kafka.listen",
                "none",
                "coordinators",
                "0@" + main + ":" + Address.parse(addresses.get(2)).port())));
        node.ready().join();
        return node;
    }
}
