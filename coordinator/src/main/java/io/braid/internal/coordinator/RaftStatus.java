package io.braid.internal.coordinator;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.SnapshotInfo;

/**
 * Where a voter stands: what the others need to know to find a leader, or to choose one.
 *
 * @param deserted whether it follows, and has heard from no leader for so long that it would grant a pre-vote
 */
record RaftStatus(int nodeId, boolean leading, boolean deserted, long term, TermIndex lastEntry) {
    private static final int BYTES = 2 + 3 * Long.BYTES;

    static RaftStatus of(int nodeId, RaftServer.Division division) {
        DivisionInfo info = division.getInfo();
        TermIndex last = division.getRaftLog().getLastEntryTermIndex();
        if (last == null) {
            SnapshotInfo snapshot = division.getStateMachine().getLatestSnapshot();
            last = snapshot != null ? snapshot.getTermIndex() : TermIndex.INITIAL_VALUE;
        }
        boolean deserted = silenceMillis(info) >= RatisSettings.MIN_ELECTION_MILLIS;
        return new RaftStatus(nodeId, info.isLeader(), deserted, info.getCurrentTerm(), last);
    }

    /** For how long a follower has not heard from a leader. It is 0 in any other role. */
    static long silenceMillis(DivisionInfo info) {
        return info.getRoleInfoProto().getFollowerInfo().getLeaderInfo().getLastRpcElapsedTimeMs();
    }

    static RaftStatus decode(int nodeId, byte[] bytes) throws IOException {
        if (bytes.length != BYTES) {
            throw new IOException("Voter " + nodeId + " sent a status of " + bytes.length + " bytes.");
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new RaftStatus(
                nodeId, in.get() != 0, in.get() != 0, in.getLong(), TermIndex.valueOf(in.getLong(), in.getLong()));
    }

    /** The one for which all the others would vote. Whoever asks gets the same answer. */
    static Optional<RaftStatus> mostUpToDate(Collection<RaftStatus> voters) {
        return voters.stream()
                .max(Comparator.comparing(RaftStatus::lastEntry).thenComparingInt(voter -> -voter.nodeId()));
    }

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .put((byte) (leading ? 1 : 0))
                .put((byte) (deserted ? 1 : 0))
                .putLong(term)
                .putLong(lastEntry.getTerm())
                .putLong(lastEntry.getIndex())
                .array();
    }
}
