package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneVoterTest {
    private RatisGroup group;

    @BeforeEach
    void form(@TempDir Path directory) throws IOException {
        group = new RatisGroup(directory, 1);
        group.form();
        group.ask(create("first"));
    }

    @AfterEach
    void stop() {
        group.close();
        assertThat(group.faults).isEmpty();
    }

    @Test
    void restartsFromASnapshotAndTheLogAfterIt() throws IOException {
        Path snapshot = forceSnapshot();
        await().until(() -> group.files(0, "current", "log_0-").isEmpty());
        group.ask(create("last"));
        List<String> streams = group.streams();
        group.stop(0);
        // A crash in the middle of installing a leader's snapshot leaves the old one moved aside.
        Files.move(snapshot.getParent(), group.directory(0).resolve("sm.tmp20250101"));
        group.start(0);

        assertThat(group.streams()).isEqualTo(streams).contains("first", "last");
    }

    @Test
    void aDamagedSnapshotStopsTheStart() throws IOException {
        Path snapshot = forceSnapshot();
        group.stop(0);
        flipBit(snapshot, 1000);

        assertThatThrownBy(() -> group.start(0)).hasMessageContainingAll(snapshot.toString(), "checksum");
    }

    @Test
    void startsAgainAndAgainAfterTornWrites() throws IOException {
        List<String> expected = new ArrayList<>(List.of("first"));
        for (int zerosAfter : new int[] {4096, 0, 4096}) {
            group.ask(create("kept" + expected.size()));
            expected.add("kept" + expected.size());
            group.ask(create("torn"));
            group.stop(0);
            Path log = group.files(0, "current", "log_inprogress").get(0);
            byte[] bytes = Files.readAllBytes(log);
            byte[] torn = Arrays.copyOf(bytes, bytes.length - 20);
            Files.write(log, Arrays.copyOf(torn, torn.length + zerosAfter));
            group.start(0);

            assertThat(group.streams()).isEqualTo(expected);
        }
    }

    @Test
    void damageToACommittedEntryIsNotTakenForATornWrite() throws IOException {
        group.ask(create("last"));
        group.stop(0);
        Path log = group.files(0, "current", "log_inprogress").get(0);
        byte[] intact = Files.readAllBytes(log);
        // The last entry alone is told from a torn one by its last byte, which chance can make zero.
        int last = intact[intact.length - 1] == 0 ? intact.length / 2 : intact.length - 30;
        for (int position : new int[] {8, intact.length / 2, last}) {
            flipBit(log, position);
            assertThatThrownBy(() -> group.start(0)).hasMessageContainingAll(log.toString(), "damaged");
            flipBit(log, position);
            assertThat(log).hasBinaryContent(intact);
        }
    }

    @Test
    void refusesAPortInUseAnotherClustersFolderAndOtherVoters() throws IOException {
        group.stop(0);
        Address address = group.addresses.get(0);
        try (ServerSocket taken = new ServerSocket(address.port(), 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> group.start(0)).hasMessageContainingAll(":" + taken.getLocalPort(), "in use");
            group.addresses.put(1, new Address("127.0.0.1", taken.getLocalPort()));
        }
        assertThatThrownBy(() -> group.start(0)).hasMessageContaining("formed with the voters [0]");
        group.addresses.remove(1);
        assertThatThrownBy(() -> group.start(0, new UUID(1, 2).toString())).hasMessageContaining(Requests.CLUSTER);

        group.start(0);
        assertThat(group.streams()).containsExactly("first");
    }

    @Test
    void aLogThatCannotBeWrittenIsFatal() throws IOException {
        Path current = group.directory(0).resolve("current");
        FileUtils.deleteFully(current);
        Files.createFile(current);
        group.call(0, create(Requests.spec(1, 0, 0), Requests.names("stream", 300)));
        await().until(() ->
                group.call(0, create(Requests.spec(1, 0, 0), Requests.names("more", 300))) instanceof Failure);

        await().until(() -> !group.faults.isEmpty());
        assertThat(group.faults.remove(0)).hasMessageContaining("Raft");
    }

    @Test
    void ratisClosingItselfIsFatalAndEndsTheLeadership() throws IOException {
        group.voter(0).consensus().division().getRaftServer().close();

        await().until(() -> !group.faults.isEmpty());
        assertThat(group.faults.remove(0)).hasMessageContaining("stopped itself");
        assertThat(((Failure) group.call(0, new NewProducer())).error()).isEqualTo(ErrorCode.NOT_LEADER);
    }

    @Test
    void anEntryThatCannotBeAppliedIsFatalAndEndsTheLeadership() {
        RatisGroup.Voter voter = group.voter(0);
        voter.loop().execute(() -> voter.consensus().propose(new byte[] {1, 2, 3}, () -> {}));

        await().until(() -> !group.faults.isEmpty());
        assertThat(group.faults.remove(0)).hasMessageContaining("cannot apply");
        await().until(() ->
                group.call(0, new NewProducer()) instanceof Failure failure && failure.is(ErrorCode.NOT_LEADER));
    }

    @Test
    void theRaftPortTurnsAwayStrangersAndRequestsForAnotherVoter() throws IOException {
        Address address = group.addresses.get(0);
        try (Socket stranger = new Socket(address.host(), address.port())) {
            stranger.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            assertThat(stranger.getInputStream().read()).isEqualTo(-1);
        }
        byte[] voteOfVoterOne = RequestVoteRequestProto.newBuilder()
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setReplyId(RaftPeerId.valueOf("1").toByteString()))
                .build()
                .toByteArray();
        try (RaftPeerLink link = new RaftPeerLink(address, RaftGuard.NONE, Runnable::run)) {
            assertThat(link.call(2, voteOfVoterOne).body()).asString().contains("This is voter 0");
            assertThat(link.call(99, new byte[0]).body()).asString().contains("kind 99");
        }
        assertThat(group.streams()).containsExactly("first");
    }

    @Test
    void commitsTheLargestEntry() throws IOException {
        List<String> names = Requests.names("n".repeat(Limits.MAX_NAME_LENGTH - 4), Limits.MAX_NAMES_PER_REQUEST);
        group.ask(create(Requests.spec(20, 0, 0), names));
        group.stop(0);
        group.start(0);

        assertThat(group.ask(new DescribeCluster()).streams()).isEqualTo(names.size() + 1);
    }

    private Path forceSnapshot() throws IOException {
        for (int i = 0; i < 10; i++) {
            group.ask(create(Requests.spec(1, 0, 0), Requests.names("batch" + i + "-", 150)));
        }
        // A read is applied only after a snapshot that the last write set off.
        group.streams();
        return group.files(0, "sm", "snapshot").get(0);
    }

    private static void flipBit(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 0x40;
        Files.write(file, bytes);
    }
}
