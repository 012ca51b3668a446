package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalTest extends LocalClusters {

    @Test
    void aKilledClusterResumesWithEveryByte() throws Exception {
        byte[] content = Samples.lines(12 << 20);
        Process first = awaitReady(local(
                "--nodes", "3", "--port", "0", "--set", "segment.memory=2MiB", "--set", "virtual-segment.size=4MiB"));
        JsonNode before = nodes();
        String servers = before.get(0).get("address").asText();
        braid("stream create kept --servers", servers).succeeds();
        braid(content, "produce kept --servers", servers).succeeds();

        assertFails(local(), "Another 'braid local' holds the folder");
        braid("inspect", folder()).fails(1, "3 problems", "A node is running on");
        braid("local --nodes 4 --dir", folder()).fails(2, "--nodes 3", "cannot change");
        braid("local --port " + servers.split(":")[1] + " --dir", scratch.resolve("other"))
                .fails(1, servers, "--port 0");

        first.destroyForcibly().waitFor();
        processes(before).forEach(ProcessHandle::destroyForcibly);
        await().atMost(PATIENCE)
                .until(() -> before.findValuesAsText("address").stream().allMatch(LocalTest::isFree));
        braid("cluster status --servers", servers).fails(1, servers);

        Process second = awaitReady(local());
        JsonNode after = nodes();
        assertThat(after.findValuesAsText("address")).isEqualTo(before.findValuesAsText("address"));
        assertThat(after.get(0).get("command").toString()).contains("segment.memory=2MiB");
        assertThat(braid("consume kept --to-end --servers", servers).succeeds().bytes())
                .isEqualTo(content);

        List<ProcessHandle> nodes = processes(after);
        nodes.get(2).destroyForcibly();
        await().atMost(PATIENCE).until(() -> output(second).contains("Node 2 has stopped"));
        second.destroy();
        second.waitFor();
        assertThat(nodes).noneMatch(ProcessHandle::isAlive);
    }

    @Test
    void aClusterGoesOnAndResumesWithoutANodeThatWasDrainedAndRemoved() throws Exception {
        byte[] content = Samples.lines(1 << 20);
        Process first = awaitReady(local("--nodes", "2", "--port", "0"));
        String servers = " --servers " + nodes().get(0).get("address").asText();
        braid("stream create kept --replicas 1 --streamlets 4" + servers).succeeds();
        braid(content, "produce kept" + servers).succeeds();
        List<String> lines = braid("consume kept --to-end" + servers)
                .succeeds()
                .text()
                .lines()
                .sorted()
                .toList();

        braid("cluster remove 1" + servers).fails(1, "drain");
        braid("cluster drain 1 --no-wait" + servers).succeeds();
        braid("cluster drain 1 --cancel" + servers).succeeds();
        assertThat(braid("cluster rebalance" + servers).succeeds().text()).startsWith("Moved");
        assertThat(braid("cluster drain 1" + servers).succeeds().text()).contains("Node 1 is empty");
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                braid("cluster status" + servers).succeeds().text())
                        .contains("up,drained"));
        braid("cluster remove 1" + servers).succeeds();
        await().atMost(PATIENCE).until(() -> output(first).contains("Node 1 has been removed"));
        first.destroy();
        first.waitFor();

        assertThat(output(awaitReady(local()))).contains("Node 1 has been removed", "ready: 1 node");
        assertThat(nodes().findValuesAsText("id")).containsExactly("0");
        assertThat(braid("consume kept --to-end" + servers)
                        .succeeds()
                        .text()
                        .lines()
                        .sorted())
                .isEqualTo(lines);
    }

    @Test
    void aNodeThatCannotStartStopsTheRestAndIsQuoted() throws Exception {
        Files.createDirectories(folder());
        Files.writeString(folder().resolve("node-1"), "a file where the folder should be");

        Process local = local("--nodes", "1", "--backups", "1", "--port", "0");

        assertFails(local, "Node 1 could not start.", folder().resolve("node-1").toString());
        String port = Files.readAllLines(folder().resolve("local.properties")).stream()
                .filter(line -> line.startsWith("port="))
                .findFirst()
                .orElseThrow();
        assertThat(isFree(port.replace("port=", "127.0.0.1:"))).isTrue();
    }

    private void assertFails(Process local, String... phrases) throws Exception {
        assertThat(local.waitFor()).as(output(local)).isEqualTo(1);
        assertThat(output(local)).contains(phrases).doesNotContain("\tat ");
    }

    /**
     * A killed orphan may stay a zombie where nothing reaps it, so its port tells better than its pid that it is gone.
     */
    private static boolean isFree(String address) {
        try (ServerSocket socket =
                new ServerSocket(Address.parse(address).port(), 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
