package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.MetadataProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One real voter, to which the test speaks as an old leader and its successor at the same moment. */
class RaftTransportTest {
    private static final int FOLLOWER = 0;
    private static final int OLD_LEADER = 1;
    private static final int SUCCESSOR = 2;
    private static final int ROUNDS = 100;

    private final ExecutorService callers = Executors.newCachedThreadPool();
    private RatisGroup group;
    private RaftPeers peers;

    @BeforeEach
    void startTheFollower(@TempDir Path root) throws Exception {
        group = new RatisGroup(root, 3);
        group.start(FOLLOWER);
        peers = new RaftPeers(
                new RatisConfig(Requests.CLUSTER, SUCCESSOR, group.addresses, "127.0.0.1", root, RaftGuard.NONE),
                callers);
        assertThat(append(OLD_LEADER, 1, TermIndex.INITIAL_VALUE).call()).isTrue();
    }

    @AfterEach
    void stop() {
        peers.close();
        callers.shutdown();
        group.close();
    }

    @Test
    void aConfirmedEntryReplacesTheOneThatTheOldLeaderSentForItsPlace() throws Exception {
        for (int term = 2; term < 2 * ROUNDS; term += 2) {
            TermIndex last = lastEntry();
            Future<Boolean> old = callers.submit(append(OLD_LEADER, term, last));
            Future<Boolean> confirmed = callers.submit(append(SUCCESSOR, term + 1, last));
            old.get();

            assertThat(confirmed.get()).isTrue();
            assertThat(lastEntry()).isEqualTo(TermIndex.valueOf(term + 1, last.getIndex() + 1));
        }
    }

    @Test
    void aVoterEitherConfirmsAnEntryOrElectsACandidateThatLacksIt() throws Exception {
        for (int term = 2; term < 2 * ROUNDS; term += 2) {
            TermIndex last = lastEntry();
            Future<Boolean> confirmed = callers.submit(append(OLD_LEADER, term, last));
            Future<Boolean> elected = callers.submit(vote(term + 1, last));

            assertThat(elected.get()).as("elected in term %d", term + 1).isNotEqualTo(confirmed.get());
        }
    }

    private TermIndex lastEntry() throws IOException {
        return peers.status(FOLLOWER).lastEntry();
    }

    private Callable<Boolean> append(int leader, long term, TermIndex previous) {
        AppendEntriesRequestProto.Builder request = AppendEntriesRequestProto.newBuilder()
                .setServerRequest(peers.header(leader, FOLLOWER))
                .setLeaderTerm(term)
                .setLeaderCommit(-1)
                .addEntries(LogEntryProto.newBuilder()
                        .setTerm(term)
                        .setIndex(previous.getIndex() + 1)
                        .setMetadataEntry(MetadataProto.getDefaultInstance()));
        if (previous.getIndex() >= 0) {
            request.setPreviousLog(previous.toProto());
        }
        return () -> AppendEntriesReplyProto.parseFrom(
                        peers.call(request.getServerRequest(), RaftTransport.APPEND_ENTRIES, request.build()))
                .getServerReply()
                .getSuccess();
    }

    private Callable<Boolean> vote(long term, TermIndex candidatesLast) {
        RequestVoteRequestProto request = RequestVoteRequestProto.newBuilder()
                .setServerRequest(peers.header(SUCCESSOR, FOLLOWER))
                .setCandidateTerm(term)
                .setCandidateLastEntry(candidatesLast.toProto())
                .build();
        return () -> RequestVoteReplyProto.parseFrom(
                        peers.call(request.getServerRequest(), RaftTransport.REQUEST_VOTE, request))
                .getServerReply()
                .getSuccess();
    }
}
