package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/**
 * Carries the four calls between Ratis servers over blocking sockets. Ratis's own transports cost more to start and to
 * keep idle, and would open its client and admin calls to anyone who reaches the port.
 */
final class RaftTransport implements RaftServerRpc {
    private static final int REPLY = 0;
    private static final int FAILURE = 1;
    private static final int REQUEST_VOTE = 2;
    private static final int APPEND_ENTRIES = 3;
    private static final int INSTALL_SNAPSHOT = 4;
    private static final int START_ELECTION = 5;
    private static final String LISTENER = "braid.listener";

    private final RaftServer server;
    private final RaftListener listener;
    private final Map<RaftPeerId, RaftPeerLink> links = new ConcurrentHashMap<>();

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
                    return new RaftTransport(server, parameters.get(LISTENER, RaftListener.class));
                }

                @Override
                public RpcType getRpcType() {
                    return Type.this;
                }
            };
        }
    }

    private RaftTransport(RaftServer server, RaftListener listener) {
        this.server = server;
        this.listener = listener;
    }

    static Parameters parameters(RaftListener listener) {
        Parameters parameters = new Parameters();
        parameters.put(LISTENER, listener, RaftListener.class);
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

    /** The configured addresses come first, and so win over those that are stored in the log. */
    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {
        peers.forEach(
                peer -> links.computeIfAbsent(peer.getId(), id -> new RaftPeerLink(Address.parse(peer.getAddress()))));
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        return RequestVoteReplyProto.parseFrom(call(request.getServerRequest(), REQUEST_VOTE, request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(call(request.getServerRequest(), APPEND_ENTRIES, request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(call(request.getServerRequest(), INSTALL_SNAPSHOT, request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(call(request.getServerRequest(), START_ELECTION, request));
    }

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {
        // A link has dropped the connection of a failed call already.
    }

    @Override
    public void close() throws IOException {
        listener.close();
        links.values().forEach(RaftPeerLink::close);
    }

    private byte[] call(RaftRpcRequestProto header, int kind, MessageLite request) throws IOException {
        RaftPeerId peer = RaftPeerId.valueOf(header.getReplyId());
        RaftSocket.Frame reply = requireNonNull(links.get(peer)).call(kind, request.toByteArray());
        if (reply.kind() != REPLY) {
            throw new IOException("Voter " + peer + " refused: " + new String(reply.body(), StandardCharsets.UTF_8));
        }
        return reply.body();
    }

    private RaftSocket.Frame answer(RaftSocket.Frame request) {
        try {
            return new RaftSocket.Frame(
                    REPLY, dispatch(request.kind(), request.body()).toByteArray());
        } catch (IOException | RuntimeException e) {
            return new RaftSocket.Frame(FAILURE, e.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private MessageLite dispatch(int kind, byte[] body) throws IOException {
        switch (kind) {
            case REQUEST_VOTE -> {
                RequestVoteRequestProto request = RequestVoteRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.requestVote(request);
            }
            case APPEND_ENTRIES -> {
                AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.appendEntries(request);
            }
            case INSTALL_SNAPSHOT -> {
                InstallSnapshotRequestProto request = InstallSnapshotRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.installSnapshot(request);
            }
            case START_ELECTION -> {
                StartLeaderElectionRequestProto request = StartLeaderElectionRequestProto.parseFrom(body);
                requireForThisVoter(request.getServerRequest());
                return server.startLeaderElection(request);
            }
            default -> throw new IOException("There is no request of kind " + kind + ".");
        }
    }

    /** Ratis checks only the group, so a voter that took over another's address would be counted twice. */
    private void requireForThisVoter(RaftRpcRequestProto header) throws IOException {
        if (!header.getReplyId().equals(server.getId().toByteString())) {
            throw new IOException("This is voter " + server.getId() + ". Check the voters' addresses.");
        }
    }
}
