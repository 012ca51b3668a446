package io.braid.internal.node;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Peers;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.CoordinatorLink;
import io.braid.internal.protocol.rpc.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** One loop's connections to the other nodes. Roles in this same process are reached without a socket. */
final class ClusterPeers implements Peers {
    private static final Duration COORDINATOR_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration BACKUP_TIMEOUT = Duration.ofSeconds(10);

    private record Links(Connection writes, Connection reads, Connection fetches) {
        List<Connection> all() {
            return List.of(writes, reads, fetches);
        }
    }

    private final Station station;
    private final int nodeId;
    private final String clusterId;
    private final List<Integer> voterIds;
    private final CoordinatorLink coordinator;
    private final @Nullable Endpoint localBackup;
    private final Int2ObjectHashMap<Links> links = new Int2ObjectHashMap<>();
    private Set<Integer> down = Set.of();

    ClusterPeers(
            Station station,
            NodePlan plan,
            String clusterId,
            @Nullable Endpoint localCoordinator,
            @Nullable Endpoint localBackup) {
        this.station = station;
        this.nodeId = plan.nodeId();
        this.clusterId = clusterId;
        this.voterIds = plan.voterIds();
        this.localBackup = localBackup == null ? null : new LocalBackup(localBackup, station.loop(), BACKUP_TIMEOUT);
        this.coordinator = new CoordinatorLink(plan.voters().stream()
                .map(voter -> voter.nodeId() == nodeId
                        ? requireNonNull(localCoordinator)
                        : connect(voter, COORDINATOR_TIMEOUT))
                .toList());
    }

    @Override
    public Endpoint coordinator() {
        return coordinator;
    }

    @Override
    public Endpoint backup(int backupId) {
        return backupId == nodeId ? requireNonNull(localBackup) : remote(backupId).writes;
    }

    @Override
    public Endpoint backupReader(int backupId) {
        return backupId == nodeId ? requireNonNull(localBackup) : remote(backupId).reads;
    }

    @Override
    public void learn(List<NodeAddress> nodes) {
        for (NodeAddress node : nodes) {
            Links known = links.get(node.nodeId());
            if (known == null || !known.writes.address().equals(node.address())) {
                links.put(
                        node.nodeId(),
                        new Links(
                                connect(node, BACKUP_TIMEOUT),
                                connect(node, BACKUP_TIMEOUT),
                                connect(node, BACKUP_TIMEOUT)));
                if (known != null) {
                    known.all().forEach(Connection::close);
                }
            }
        }
    }

    @Override
    public void learnDown(int[] nodeIds) {
        Set<Integer> before = down;
        down = IntStream.of(nodeIds).filter(id -> id != nodeId).boxed().collect(Collectors.toSet());
        for (int id : nodeIds) {
            Links node = links.get(id);
            if (node != null && !before.contains(id)) {
                node.all().forEach(connection -> connection.giveUp("Node " + id + " is down."));
            }
        }
    }

    @Override
    public boolean isDown(int id) {
        return down.contains(id);
    }

    /** Another node's broker, which has the earlier spans of lanes that Kafka's clients read here. */
    Endpoint broker(NodeAddress node) {
        if (!links.containsKey(node.nodeId())) {
            learn(List.of(node));
        }
        return remote(node.nodeId()).fetches;
    }

    /** Any thread may tell it that a voter leads. */
    void followLeader(int voterId) {
        if (voterIds.contains(voterId)) {
            station.loop().execute(() -> coordinator.follow(voterIds.indexOf(voterId)));
        }
    }

    private Links remote(int backupId) {
        return requireNonNull(links.get(backupId), "the coordinator names every backup's address with its segments");
    }

    private Connection connect(NodeAddress node, Duration timeout) {
        Hello hello = new Hello(true, clusterId, node.nodeId());
        return new Connection(station.loop(), station.network(), node.address(), hello, timeout);
    }
}
