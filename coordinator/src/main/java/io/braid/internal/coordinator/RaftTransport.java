package io.braid.internal.coordinator;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.SetConfigurationRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.BraidLogAppender;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;

/**
 * Carries the calls between voters over blocking sockets. Ratis's own transports cost more to start and to keep idle,
 * and would open its client and admin calls to anyone who reaches the port.
 */
final class RaftTransport implements RaftServerRpc {
    static final int REPLY = 0;
    static final int FAILURE = 1;
    static final int REQUEST_VOTE = 2;
    static final int APPEND_ENTRIES = 3;
    static final int INSTALL_SNAPSHOT = 4;
    static final int START_ELECTION = 5;
    static final int STATUS = 6;
    static final int REMOVE_VOTER = 7;
    static final int ADD_VOTER = 8;
    static final int LOGIN = 9;

    private static final String PARTS = "braid.transport";

    private final RaftServer server;
    private final RaftListener listener;
    private final RaftPeers peers;
    private final boolean rejoining;

    private record Parts(RaftListener listener, RaftPeers peers, boolean rejoining) {}

    /** Ratis makes this from its name, and asks it for the transport. */
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public ServerFactory newFactory(Parameters parameters) {
            return new ServerFactory() {
                @Override
                public RaftServerRpc newRaftServerRpc(RaftServer server) {
                    return new RaftTransport(server, parameters.get(PARTS, Parts.class));
                }

                @Override
                public LogAppender newLogAppender(
                        RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
                    return new BraidLogAppender(server, leader, follower);
                }

                @Override
                public RpcType getRpcType() {
                    return Type.this;
                }
            };
        }
    }

    private RaftTransport(RaftServer server, Parts parts) {
        this.server = server;
        this.listener = parts.listener();
        this.peers = parts.peers();
        this.rejoining = parts.rejoining();
    }

    static Parameters parameters(RaftListener listener, RaftPeers peers, boolean rejoining) {
        Parameters parameters = new Parameters();
        parameters.put(PARTS, new Parts(listener, peers, rejoining), Parts.class);
        return parameters;
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return listener.address();
    }

    @Override
    public void start() {
        listener.start(this::answer);
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> added) {
        // Every voter has a link already, to its configured address.
    }

    /** A leader tells a candidate that it has removed to shut down, but one that rejoins is about to be added. */
    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        RequestVoteReplyProto reply =
                RequestVoteReplyProto.parseFrom(peers.call(request.getServerRequest(), REQUEST_VOTE, request));
        return rejoining ? reply.toBuilder().setShouldShutdown(false).build() : reply;
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(peers.call(request.getServerRequest(), APPEND_ENTRIES, request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(peers.call(request.getServerRequest(), INSTALL_SNAPSHOT, request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(peers.call(request.getServerRequest(), START_ELECTION, request));
    }

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {
        // A link has dropped the connection of a failed call already.
    }

    @Override
    public void close() throws IOException {
        listener.close();
        peers.close();
    }

    void stopAnswering() throws IOException {
        listener.drain();
    }

    private RaftSocket.Frame answer(RaftSocket.Frame request) {
        try {
            return new RaftSocket.Frame(REPLY, dispatch(request.kind(), request.body()));
        } catch (IOException | RuntimeException e) {
            String reason = e instanceof IOException && e.getMessage() != null ? e.getMessage() : e.toString();
            return new RaftSocket.Frame(FAILURE, reason.getBytes(StandardCharsets.UTF_8));
        }
    }

    private byte[] dispatch(int kind, byte[] body) throws IOException {
        switch (kind) {
            case STATUS -> {
                requireForThisVoter(RaftRpcRequestProto.parseFrom(body));
                return RaftStatus.of(peers.self(), server.getDivision(peers.groupId()))
                        .encode();
            }
            case REMOVE_VOTER, ADD_VOTER -> {
                SetConfigurationRequestProto request = SetConfigurationRequestProto.parseFrom(body);
                requireForThisVoter(request.getRpcRequest());
                new RaftMembership(peers).answer(kind, server.getDivision(peers.groupId()), request);
                return new byte[0];
            }
            default -> {
                return answerInTurn(kind, body);
            }
        }
    }

    /**
     * Ratis checks an append's term under its lock, but writes the entries after it has let go. A request that came
     * between would find a log without them. The voter could then elect a candidate that lacks an entry which it goes
     * on to confirm, or confirm a new leader's entry while it keeps the old leader's in that place.
     */
    private synchronized byte[] answerInTurn(int kind, byte[] body) throws IOException {
        switch (kind) {
            case REQUEST_VOTE -> {
                RequestVoteRequestProto request = RequestVoteRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.requestVote(request).toByteArray();
            }
            case APPEND_ENTRIES -> {
                AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.appendEntries(request).toByteArray();
            }
            case INSTALL_SNAPSHOT -> {
                InstallSnapshotRequestProto request = InstallSnapshotRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.installSnapshot(request).toByteArray();
            }
            case START_ELECTION -> {
                StartLeaderElectionRequestProto request = StartLeaderElectionRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.startLeaderElection(request).toByteArray();
            }
            default -> throw new IOException("There is no request of kind " + kind + ".");
        }
    }

    /** Ratis checks only the group, so a voter that took over another's address would be counted twice. */
    private void requireForThisVoter(RaftRpcRequestProto header) throws IOException {
        if (!header.getReplyId().equals(server.getId().toByteString())) {
            throw new IOException("This is voter " + server.getId() + ". Check the voters' addresses.");
        }
        if (!header.getRaftGroupId().getId().equals(peers.groupId().toByteString())) {
            throw new IOException(
                    "This voter belongs to cluster " + peers.groupId().getUuid() + ".");
        }
    }
}
