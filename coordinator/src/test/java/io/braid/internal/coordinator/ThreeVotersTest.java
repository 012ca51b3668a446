package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.WatchLogs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreeVotersTest {
    private RatisGroup group;

    @BeforeEach
    void form(@TempDir Path directory) throws IOException {
        group = new RatisGroup(directory, 3);
        group.form();
    }

    @AfterEach
    void stop() {
        group.close();
        assertThat(group.faults).isEmpty();
    }

    @Test
    void anotherVoterTakesOverAndAnswersTheRetry() throws IOException {
        CreateStreams request = create("s");
        CreateStreams.Result first = group.ask(request);
        int lost = group.leaderId();
        group.stop(lost);

        assertThat(group.ask(request)).isEqualTo(first);
        assertThat(group.leaderId()).isNotEqualTo(lost);

        group.close();
        group.form();
        assertThat(group.streams()).containsExactly("s");
    }

    @Test
    void aLeaderWithoutAMajorityAnswersNoReadAndEndsItsWatches() {
        int leader = group.leaderId();
        long version = group.ask(new WatchLogs(0, 1, 0, 0)).version();
        CompletableFuture<Object> watch =
                CompletableFuture.supplyAsync(() -> group.call(leader, new WatchLogs(0, 1, version, 60_000)));
        group.stop((leader + 1) % 3);
        group.stop((leader + 2) % 3);

        assertThat(List.of(group.call(leader, Requests.lookup("s")), watch.join()))
                .allSatisfy(outcome -> assertThat(((Failure) outcome).error()).isEqualTo(ErrorCode.NOT_LEADER));
    }

    @Test
    void aSnapshotReplacesAllOfALaggingFollowersState() throws IOException {
        group.ask(create("deleted"));
        int leader = group.leaderId();
        int lagging = (leader + 1) % 3;
        int third = (leader + 2) % 3;
        group.stop(lagging);
        group.ask(Requests.delete("deleted"));
        for (int i = 0; i < 20; i++) {
            group.ask(create(Requests.spec(1, 0, 0), Requests.names("batch" + i + "-", 150)));
        }
        await().until(() -> group.files(leader, "current", "log_0-").isEmpty());
        group.start(lagging);

        // Only the lagging voter shares the last entry with the leader, so only it can succeed the leader.
        group.stop(third);
        group.ask(create("last"));
        List<String> streams = group.streams();
        assertThat(group.files(lagging, "sm", "snapshot")).isNotEmpty();
        group.stop(leader);
        group.start(third);
        assertThat(group.leaderId()).isEqualTo(lagging);
        assertThat(group.streams()).isEqualTo(streams).hasSize(3001).doesNotContain("deleted");
        group.awaitSameState();

        group.stop(lagging);
        group.start(lagging);
        assertThat(group.streams()).isEqualTo(streams);
    }

    @Test
    void theSurvivorWithTheLongerLogIsElectedWithoutASplitVote() throws IOException {
        int leader = group.leaderId();
        int behind = leader == 0 ? 1 : 0;
        int ahead = 3 - leader - behind;
        group.stop(behind);
        group.ask(create("s"));
        long term = status(leader).term();
        group.stop(leader);
        group.start(behind);

        group.voter(behind).consensus().onVoterGone(leader);
        group.voter(ahead).consensus().onVoterGone(leader);

        assertThat(group.leaderId()).isEqualTo(ahead);
        assertThat(status(ahead).term()).isEqualTo(term + 1);
        assertThat(group.streams()).containsExactly("s");
    }

    @Test
    void aLeaderWhosePortTakesConnectionsButNeverAnswersIsReplaced() throws IOException {
        int leader = group.leaderId();
        int port = group.addresses.get(leader).port();
        group.stop(leader);
        try (ServerSocket silent = new ServerSocket(port, 50, InetAddress.getLoopbackAddress())) {
            group.voter((leader + 1) % 3).consensus().onVoterGone(leader);

            group.ask(create("s"));

            assertThat(group.leaderId()).isNotEqualTo(leader);
            group.awaitSameState();
        }
    }

    @Test
    void wrongHintsLeaveTheLeaderInPlace() throws IOException {
        int leader = group.leaderId();
        long term = status(leader).term();
        for (int round = 0; round < 20; round++) {
            for (int voter : group.addresses.keySet()) {
                List.of(0, 1, 2, 7).forEach(group.voter(voter).consensus()::onVoterGone);
            }
            group.ask(create("s" + round));
        }

        assertThat(group.leaderId()).isEqualTo(leader);
        assertThat(status(leader).term()).isEqualTo(term);
    }

    @Test
    void aLeaderHandsOverToAFollowerThatIsUpAndAnyoneElseJustGoesOn() {
        int leader = group.leaderId();
        int successor = (leader + 2) % 3;
        group.stop((leader + 1) % 3);
        handOver(successor);
        assertThat(group.leaderId()).isEqualTo(leader);

        handOver(leader);
        await().until(() -> group.leaderId() == successor);

        group.stop(leader);
        handOver(successor);
    }

    /** The test holds the server's lock as Ratis does while it steps down, until an appender waits for it. */
    @Test
    void aDeposedLeaderStepsDownThoughItsAppendersWaitForItsLock() throws IOException {
        int leader = group.leaderId();
        int successor = (leader + 1) % 3;
        long term = status(leader).term();
        RaftServer.Division deposed = group.voter(leader).consensus().division();
        RaftPeers peers = peers(leader);
        synchronized (deposed) {
            group.voter(successor)
                    .consensus()
                    .division()
                    .getRaftServer()
                    .startLeaderElection(StartLeaderElectionRequestProto.newBuilder()
                            .setServerRequest(peers.header(leader, successor))
                            .setLeaderLastEntry(TermIndex.valueOf(term, 0).toProto())
                            .build());
            await().until(() -> Thread.getAllStackTraces().keySet().stream()
                    .anyMatch(thread -> thread.getName().startsWith(deposed.getMemberId() + "->")
                            && thread.getState() == Thread.State.BLOCKED));

            deposed.getRaftServer()
                    .requestVote(RequestVoteRequestProto.newBuilder()
                            .setServerRequest(peers.header(successor, leader))
                            .setCandidateTerm(term + 1)
                            .build());

            assertThat(deposed.getInfo().isFollower()).isTrue();
        }
        group.ask(create("s"));
        assertThat(group.streams()).containsExactly("s");
    }

    private void handOver(int nodeId) {
        RatisGroup.Voter voter = group.voter(nodeId);
        CompletableFuture<Thread> then = new CompletableFuture<>();
        Thread loop = CompletableFuture.supplyAsync(
                        () -> {
                            voter.consensus().handOver(() -> then.complete(Thread.currentThread()));
                            return Thread.currentThread();
                        },
                        voter.loop())
                .join();
        assertThat(then.join()).isSameAs(loop);
    }

    private RaftStatus status(int nodeId) throws IOException {
        RaftPeers peers = peers(nodeId);
        try {
            return peers.status(nodeId);
        } finally {
            peers.close();
        }
    }

    private RaftPeers peers(int nodeId) {
        return new RaftPeers(
                new RatisConfig(
                        Requests.CLUSTER,
                        nodeId,
                        group.addresses,
                        "127.0.0.1",
                        group.directory(nodeId),
                        RaftGuard.NONE),
                Runnable::run);
    }
}
