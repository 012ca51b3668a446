package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.internal.node.FreePorts;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inspects copies of the folder of a real node that has run twice. */
class InspectTest {
    @TempDir
    static Path original;

    @TempDir
    Path local;

    private Path node;

    @BeforeAll
    static void runNode() {
        List<Integer> ports = FreePorts.pick(2);
        String address = "127.0.0.1:" + ports.get(0);
        NodeSettings settings = NodeSettings.from(Map.of(
                "node.id",
                "0",
                "node.cores",
                "1",
                "segment.memory",
                "32MiB",
                "data.dir",
                original.toString(),
                "http.listen",
                "none",
                "kafka.listen",
                "none",
                "listen",
                address,
                "coordinators",
                "0@" + address + ":" + ports.get(1)));
        for (String stream : List.of("first", "second")) {
            try (Node running = Node.start(settings)) {
                running.ready().join();
                braid("stream create " + stream + " --servers", address).succeeds();
                braid(Samples.lines(1000), "produce " + stream + " --servers", address)
                        .succeeds();
                braid("inspect", original).fails(1, "A node is running on " + original);
            }
        }
    }

    @BeforeEach
    void copy() throws IOException {
        node = copyTo("node-2");
        // So short a run takes no snapshot.
        ByteBuf snapshot = Unpooled.buffer();
        Sections.write(snapshot, 1, true, Unpooled.copyLong(1, 2, 3));
        Path group = files("log_inprogress_.*").get(0).getParent().getParent();
        Files.write(group.resolve("sm/snapshot.1_1"), ByteBufUtil.getBytes(snapshot));
    }

    @Test
    void anIntactFolderIsListedAndLeftAsItWas() throws IOException {
        Map<Path, String> before = contents();

        assertThat(braid("inspect", node).succeeds().text())
                .contains("belongs to node 0 of cluster", "stopped cleanly", "ENTRIES", "log_", "All is intact.");
        JsonNode listed =
                braid("inspect --json", node).succeeds().json().get("nodes").get(0);

        assertThat(listed.get("last_run").asText()).isEqualTo("closed");
        assertThat(listed.get("fences")).hasSameSizeAs(files(".*\\.fence")).isNotEmpty();
        assertThat(listed.get("replicas"))
                .hasSameSizeAs(files(".*\\.(open|sealed)"))
                .isNotEmpty();
        assertThat(listed.get("replicas").findValues("entries")).allMatch(entries -> entries.asInt() > 0);
        assertThat(contents()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {".*\\.(open|sealed)", ".*\\.fence", "run\\.marker", "log_.*", "snapshot\\..*"})
    void aFlippedBitIsNamedWithItsFile(String name) throws IOException {
        Path file = files(name).get(0);
        byte[] bytes = Files.readAllBytes(file);
        bytes[20] ^= 1;
        Files.write(file, bytes);

        JsonNode result = braid("inspect --json", node)
                .fails(1, file + ": damaged at byte")
                .json();

        assertThat(result.get("intact").asBoolean()).isFalse();
        assertThat(result.get("problems")).hasSize(1);
    }

    @Test
    void aHalfWrittenRaftEntryIsATornTail() throws IOException {
        Path log = files("log_inprogress_.*").get(0);
        byte[] bytes = Files.readAllBytes(log);
        int end = bytes.length;
        while (bytes[end - 1] == 0) {
            end--;
        }
        Arrays.fill(bytes, end - 5, end, (byte) 0);
        Files.write(log, bytes);

        assertThat(braid("inspect", node).fails(1, log + ": torn tail at byte").text())
                .contains("torn tail");
    }

    @Test
    void eachNodeOfALocalClusterIsInspectedWhateverAilsTheOthers() throws IOException {
        Files.writeString(copyTo("node-10").resolve("identity.properties"), "node=\\u12");
        Files.delete(copyTo("node-11").resolve("identity.properties"));
        Files.move(copyTo("node-12").resolve("coordinator"), local.resolve("elsewhere"));

        Run run = braid("inspect --json", local)
                .fails(1, "3 problems", "has a damaged identity", "no such file", "has no Raft log");

        assertThat(run.json().get("nodes").findValuesAsText("dir"))
                .map(dir -> Path.of(dir).getFileName().toString())
                .containsExactly("node-2", "node-10", "node-11", "node-12");
        assertThat(run.json().findValues("replicas")).hasSize(4);
    }

    @Test
    void whatIsNotANodesFolderIsRefused() {
        braid("inspect", local.resolve("absent")).fails(1, "absent", "no such file");
        braid("inspect", node.resolve("lock")).fails(1, "is not a folder");
        braid("inspect", node.resolve("replicas")).fails(1, "is not a node's data folder");
        braid("inspect").fails(2, "DIR");
    }

    private Path copyTo(String name) throws IOException {
        try (Stream<Path> paths = Files.walk(original)) {
            for (Path path : paths.toList()) {
                Files.copy(path, local.resolve(name).resolve(original.relativize(path)));
            }
        }
        return local.resolve(name);
    }

    private List<Path> files(String name) throws IOException {
        try (Stream<Path> paths = Files.walk(node)) {
            return paths.filter(path -> Files.isRegularFile(path)
                            && path.getFileName().toString().matches(name))
                    .sorted()
                    .toList();
        }
    }

    private Map<Path, String> contents() throws IOException {
        Map<Path, String> contents = new HashMap<>();
        for (Path file : files(".*")) {
            contents.put(file, Files.getLastModifiedTime(file) + " " + Arrays.hashCode(Files.readAllBytes(file)));
        }
        return contents;
    }
}
