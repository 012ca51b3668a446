package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.StreamConfig;
import io.braid.internal.node.settings.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WipedVoterTest {
    private static final int VOTERS = 3;

    @TempDir
    Path folder;

    private final List<Integer> ports = FreePorts.pick(2 * VOTERS);
    private final Node[] nodes = new Node[VOTERS];

    @AfterEach
    void stop() {
        Stream.of(nodes).forEach(Node::stop);
    }

    /** No voter keeps its first log, so the leader is wiped too, and the stream lives on only in rejoined voters. */
    @Test
    void everyVoterInTurnLosesItsLogAndRejoins() throws IOException {
        IntStream.range(0, VOTERS).forEach(this::start);
        Stream.of(nodes).forEach(node -> node.ready().join());
        try (Braid braid = Braid.connect(address(0) + "," + address(1) + "," + address(2))) {
            braid.admin().createStream("kept", StreamConfig.defaults());

            lose(0, "node-0");
            lose(1, "node-1/coordinator");
            lose(2, "node-2");
            nodes[0].stop();

            assertThat(braid.admin().describeStream("kept").name()).isEqualTo("kept");
        }
    }

    private void lose(int nodeId, String path) throws IOException {
        nodes[nodeId].stop();
        Files.move(folder.resolve(path), folder.resolve("lost-" + nodeId));
        start(nodeId);
        nodes[nodeId].ready().join();
    }

    private void start(int nodeId) {
        String coordinators = IntStream.range(0, VOTERS)
                .mapToObj(id -> id + "@" + address(id) + ":" + ports.get(VOTERS + id))
                .collect(Collectors.joining(","));
        nodes[nodeId] = Node.start(NodeSettings.from(Map.of(
                "node.id",
                Integer.toString(nodeId),
                "node.cores",
                "1",
                "segment.memory",
                "32MiB",
                "data.dir",
                folder.resolve("node-" + nodeId).toString(),
                "http.listen",
                "none",
                "kafka.listen",
                "none",
                "listen",
                address(nodeId),
                "coordinators",
                coordinators)));
    }

    private String address(int nodeId) {
        return "127.0.0.1:" + ports.get(nodeId);
    }
}
