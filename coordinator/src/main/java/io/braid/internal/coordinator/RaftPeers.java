package io.braid.internal.coordinator;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/**
 * The voters as one of them calls them, on any thread. It uses the configured addresses and never those that Ratis has
 * stored in its log, so a voter can move.
 */
final class RaftPeers {
    private final RatisConfig config;
    private final Executor background;
    private final RaftGroupId groupId;
    private final Map<Integer, RaftPeerLink> links = new TreeMap<>();

    RaftPeers(RatisConfig config, Executor background) {
        this.config = config;
        this.background = background;
        this.groupId = RaftGroupId.valueOf(UUID.fromString(config.clusterId()));
        config.voters()
                .forEach((nodeId, address) -> links.put(nodeId, new RaftPeerLink(address, config.guard(), background)));
    }

    static RaftPeerId peerId(int nodeId) {
        return RaftPeerId.valueOf(Integer.toString(nodeId));
    }

    static int nodeId(ByteString peerId) {
        return Integer.parseInt(peerId.toStringUtf8());
    }

    static Set<Integer> nodeIds(Collection<RaftPeer> peers) {
        return peers.stream()
                .map(peer -> nodeId(peer.getId().toByteString()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    int self() {
        return config.nodeId();
    }

    RaftGroupId groupId() {
        return groupId;
    }

    /** Every voter, including one that is out of the Raft configuration while it rejoins. */
    Set<Integer> all() {
        return config.voters().keySet();
    }

    boolean isMajority(int voters) {
        return voters > all().size() / 2;
    }

    List<RaftPeer> describe(Set<Integer> nodeIds) {
        return config.voters().entrySet().stream()
                .filter(voter -> nodeIds.contains(voter.getKey()))
                .map(voter -> RaftPeer.newBuilder()
                        .setId(peerId(voter.getKey()))
                        .setAddress(voter.getValue().toString())
                        .build())
                .toList();
    }

    RaftRpcRequestProto header(int from, int to) {
        return RaftRpcRequestProto.newBuilder()
                .setRequestorId(peerId(from).toByteString())
                .setReplyId(peerId(to).toByteString())
                .setRaftGroupId(RaftGroupIdProto.newBuilder().setId(groupId.toByteString()))
                .build();
    }

    byte[] call(RaftRpcRequestProto header, int kind, MessageLite request) throws IOException {
        int nodeId = nodeId(header.getReplyId());
        RaftPeerLink link = links.get(nodeId);
        if (link == null) {
            throw new IOException("Node " + nodeId + " is not among the voters " + all() + ".");
        }
        RaftSocket.Frame reply = link.call(kind, request.toByteArray());
        if (reply.kind() != RaftTransport.REPLY) {
            throw new IOException("Voter " + nodeId + " refused: " + new String(reply.body(), StandardCharsets.UTF_8));
        }
        return reply.body();
    }

    RaftStatus status(int nodeId) throws IOException {
        RaftRpcRequestProto header = header(self(), nodeId);
        return RaftStatus.decode(nodeId, call(header, RaftTransport.STATUS, header));
    }

    /** Asks the other voters among {@code nodeIds} all at once, and leaves out those that do not answer in time. */
    List<RaftStatus> poll(Set<Integer> nodeIds, int timeoutMillis) {
        List<CompletableFuture<Optional<RaftStatus>>> answers = nodeIds.stream()
                .filter(nodeId -> nodeId != self())
                .map(nodeId -> CompletableFuture.supplyAsync(() -> statusIfReachable(nodeId), background)
                        .completeOnTimeout(Optional.empty(), timeoutMillis, TimeUnit.MILLISECONDS))
                .toList();
        return answers.stream().flatMap(answer -> answer.join().stream()).toList();
    }

    void close() {
        links.values().forEach(RaftPeerLink::close);
    }

    private Optional<RaftStatus> statusIfReachable(int nodeId) {
        try {
            return Optional.of(status(nodeId));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
