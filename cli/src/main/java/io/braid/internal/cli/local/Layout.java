package io.braid.internal.cli.local;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.settings.Voter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a local cluster, which never changes once its folder has data.
 *
 * @param backups how many processes are backups only; with any, the first {@code nodes} are not backups
 * @param port that of node 0; the others follow it
 */
record Layout(int nodes, int backups, int port) {
    static final String HOST = "127.0.0.1";

    /** With more, the HTTP ports would run into the Raft ports. */
    static final int MAX_PROCESSES = Voter.RAFT_PORT_OFFSET - NodeSettings.HTTP_PORT_OFFSET;

    static final int MAX_PORT = 0xFFFF - NodeSettings.KAFKA_PORT_OFFSET - MAX_PROCESSES;

    int processes() {
        return nodes + backups;
    }

    String address(int nodeId) {
        return HOST + ":" + (port + nodeId);
    }

    String httpAddress(int nodeId) {
        return HOST + ":" + (port + NodeSettings.HTTP_PORT_OFFSET + nodeId);
    }

    /** Null for a node that is no broker. */
    @Nullable
    String kafkaAddress(int nodeId) {
        return nodeId < nodes ? HOST + ":" + (port + NodeSettings.KAFKA_PORT_OFFSET + nodeId) : null;
    }

    String servers() {
        return IntStream.range(0, coordinators()).mapToObj(this::address).collect(Collectors.joining(","));
    }

    String kafkaServers() {
        return IntStream.range(0, nodes).mapToObj(this::kafkaAddress).collect(Collectors.joining(","));
    }

    /** Every port that the cluster listens on. */
    IntStream ports() {
        int raftPort = port + Voter.RAFT_PORT_OFFSET;
        int httpPort = port + NodeSettings.HTTP_PORT_OFFSET;
        int kafkaPort = port + NodeSettings.KAFKA_PORT_OFFSET;
        return Stream.of(
                        IntStream.range(port, port + processes()),
                        IntStream.range(httpPort, httpPort + processes()),
                        IntStream.range(raftPort, raftPort + coordinators()),
                        IntStream.range(kafkaPort, kafkaPort + nodes))
                .flatMapToInt(Function.identity());
    }

    List<String> roles(int nodeId) {
        List<String> roles = new ArrayList<>();
        if (nodeId < nodes) {
            roles.add("broker");
        }
        if (backups == 0 || nodeId >= nodes) {
            roles.add("backup");
        }
        if (nodeId < coordinators()) {
            roles.add("coordinator");
        }
        return roles;
    }

    /** The settings that give a node its place. */
    Map<String, String> settings(int nodeId, Path dataDirectory) {
        String voters = IntStream.range(0, coordinators())
                .mapToObj(id -> id + "@" + address(id))
                .collect(Collectors.joining(","));
        return Map.of(
                "node.id",
                Integer.toString(nodeId),
                "node.roles",
                String.join(",", roles(nodeId)),
                "data.dir",
                dataDirectory.toString(),
                "listen",
                address(nodeId),
                "advertise",
                address(nodeId),
                "http.listen",
                httpAddress(nodeId),
                "kafka.listen",
                requireNonNullElse(kafkaAddress(nodeId), "none"),
                "coordinators",
                voters,
                "backups",
                Integer.toString(backups > 0 ? backups : nodes));
    }

    private int coordinators() {
        return nodes < 3 ? 1 : 3;
    }
}
