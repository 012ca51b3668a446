package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.CoordinatorLink;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Looks behind a healthy cluster's answers, at what its backups hold of every sealed segment. */
final class ReplicaAudit {
    private final SimCluster cluster;
    private final List<Connection> nodes;

    ReplicaAudit(SimCluster cluster) {
        this.cluster = cluster;
        this.nodes = cluster.nodes.stream()
                .map(node -> cluster.connect(node.id(), true))
                .toList();
    }

    /** Each segment has equal, intact copies on as many backups as its streams ask for, and no chunk is there twice. */
    void check(Map<Long, Integer> replicasByStreamId) {
        Map<Long, List<ByteBuf>> copies = new TreeMap<>();
        for (SimNode node : cluster.nodes) {
            for (ListReplicas.Sealed sealed : sealedOn(node)) {
                copies.computeIfAbsent(sealed.segmentId(), id -> new ArrayList<>())
                        .add(read(node, sealed));
            }
        }
        Set<List<Long>> chunks = new HashSet<>();
        copies.forEach((segmentId, held) -> {
            ByteBuf entries = held.get(0);
            assertThat(held.stream().allMatch(entries::equals))
                    .as("the copies of segment %d are equal", segmentId)
                    .isTrue();
            for (int entry = 0; entry < entries.writerIndex(); entry += Entry.length(entries, entry)) {
                if (Entry.type(entries, entry) == Entry.CHUNK) {
                    long laneId = Chunk.laneId(entries, entry);
                    if (!replicasByStreamId.containsKey(LaneId.streamId(laneId))) {
                        throw new AssertionError("Segment " + segmentId + " still has a deleted stream's chunk");
                    }
                    if (held.size() < replicasByStreamId.get(LaneId.streamId(laneId))) {
                        throw new AssertionError("Segment " + segmentId + " has only " + held.size() + " copies");
                    }
                    if (!chunks.add(List.of(laneId, Chunk.baseOffset(entries, entry)))) {
                        throw new AssertionError(
                                "Segment " + segmentId + " repeats a chunk of " + LaneId.describe(laneId));
                    }
                }
            }
        });
    }

    private List<ListReplicas.Sealed> sealedOn(SimNode node) {
        Endpoint leader = new CoordinatorLink(nodes.subList(0, cluster.layout.voters()));
        ListReplicas.Result page = Outcome.of(leader, new ListReplicas(node.id(), 0))
                .in(cluster.simulator)
                .response();
        assertThat(page.more()).isFalse();
        return page.segments();
    }

    private ByteBuf read(SimNode node, ListReplicas.Sealed sealed) {
        ReadEntries read = new ReadEntries(sealed.logId(), sealed.segmentId(), 0, sealed.length(), sealed.length());
        ByteBuf entries =
                Outcome.of(nodes.get(node.id()), read).in(cluster.simulator).payload();
        assertThat(entries.readableBytes())
                .as("what node %d has of %s", node.id(), sealed)
                .isEqualTo(sealed.length());
        return entries;
    }
}
