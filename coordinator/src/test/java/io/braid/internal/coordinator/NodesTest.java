package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.CLUSTER;
import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.Outcome;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NodesTest {
    private final SimGroup group = SimGroup.withNodes(2);

    @Test
    void aFolderOfAnotherClusterIsRefused() {
        group.join(restart(CLUSTER, "folder0", Requests.address(0)));
        assertThat(group.refusal(restart("other", "folder0", Requests.address(0)), ErrorCode.WRONG_CLUSTER))
                .contains("other", CLUSTER);
    }

    @Test
    void anotherFolderTakesANodesIdOnlyOnceThatNodeIsDown() {
        Register rival = restart("", "other", new Address("elsewhere", 1));
        assertThat(group.refusal(rival, ErrorCode.WRONG_DIRECTORY)).contains("Node 0 is running at node0:7400");

        group.node(0).process.pause();
        group.kill(0);
        group.start(0);
        group.refusal(rival, ErrorCode.UNAVAILABLE);

        group.await("node 0 is down", () -> group.isDown(0));
        group.join(rival);
        assertThat(group.isDown(0)).isFalse();
    }

    @Test
    void aLossIsMarkedAtTheLastSegmentAllocatedBeforeItsFirstReport() {
        group.ask(create("s"));
        group.ask(allocate(1, 0, 2));
        Register unsynced = Requests.restart(1, "folder1", Register.Loss.UNSYNCED);
        assertThat(group.join(unsynced)).isEqualTo(new Register.Result(2, 0));

        group.ask(allocate(1, 2, 1));
        assertThat(group.join(unsynced)).isEqualTo(new Register.Result(2, 0));
        assertThat(group.join(register(1, 3))).isEqualTo(new Register.Result(2, 0));
        assertThat(group.join(Requests.restart(1, "wiped", Register.Loss.NOTHING)))
                .isEqualTo(new Register.Result(3, 3));
    }

    @Test
    void aRestartRaisesTheEpochsOfItsOwnLogsOnce() {
        group.ask(create(spec(4, 0, 0), "s"));
        group.ask(register(0, 2));
        group.ask(register(0, 2));

        assertThat(watch(0, 2).logs()).extracting(WatchLogs.Assignment::epoch).containsExactly(2, 2);
        assertThat(watch(1, 1).logs()).extracting(WatchLogs.Assignment::epoch).containsExactly(1, 1);
        group.refusal(group.node(0).heartbeat(), ErrorCode.NOT_REGISTERED);
        group.refusal(new WatchLogs(0, 1, 0, 0), ErrorCode.NOT_REGISTERED);
        group.refusal(new WatchLogs(7, 1, 0, 0), ErrorCode.NOT_REGISTERED);
    }

    @Test
    void aRoleCanBeDroppedOnlyWhileItHoldsNothing() {
        group.ask(register(1, 2, "", List.of(Role.BACKUP), 0));
        group.ask(create("s"));
        group.ask(allocate(1, 0, 1));

        assertThat(group.refusal(register(0, 2, "", List.of(Role.BACKUP), 0), ErrorCode.INVALID_CONFIG))
                .contains("broker");
        assertThat(group.refusal(register(1, 3, "", List.of(Role.BROKER), 1), ErrorCode.INVALID_CONFIG))
                .contains("backup");
    }

    @Test
    void aChangeWakesOnlyTheBrokerThatItConcerns() {
        Outcome<WatchLogs.Result> first = waitForNews(0);
        Outcome<WatchLogs.Result> second = waitForNews(1);
        long unchanged = watch(1, 1).version();
        group.ask(create("s"));
        group.ask(allocate(1, 0, 1));

        assertThat(first.response().logs())
                .containsExactly(new WatchLogs.Assignment(1, 1, Durability.REPLICATED, 2, 1, 0, false, 1));
        assertThat(second.isDone()).isFalse();
        assertThat(second.in(group.simulator).response().version()).isPositive().isEqualTo(unchanged);
    }

    @Test
    void aNewAddressWakesEveryBrokerAndEndsTheOldRunsWatch() {
        Outcome<WatchLogs.Result> oldRun = waitForNews(0);
        Outcome<WatchLogs.Result> other = waitForNews(1);
        Address moved = new Address("elsewhere", 1);
        group.join(restart("", "folder0", moved));

        assertThat(oldRun.failure().error()).isEqualTo(ErrorCode.NOT_REGISTERED);
        assertThat(other.response().nodes()).contains(new NodeAddress(0, moved));
    }

    @Test
    void watchesEndWithTheLeadership() {
        Outcome<WatchLogs.Result> watch = waitForNews(0);
        group.consensus.deposeLeader();

        assertThat(watch.in(group.simulator).failure().error()).isEqualTo(ErrorCode.NOT_LEADER);
    }

    @Test
    void producerIdsAreConsecutiveAndShareAnEntry() {
        int entries = group.consensus.entries();
        List<Outcome<NewProducer.Result>> outcomes =
                Stream.generate(() -> group.send(new NewProducer())).limit(100).toList();

        assertThat(outcomes.stream()
                        .map(outcome -> outcome.in(group.simulator).response().producerId()))
                .isEqualTo(LongStream.rangeClosed(1, 100).boxed().toList());
        assertThat(group.consensus.entries()).isEqualTo(entries + 1);
    }

    private static Register restart(String clusterId, String directoryId, Address address) {
        return Requests.changed(register(0, 2), clusterId, directoryId, address, Register.Loss.NOTHING);
    }

    private WatchLogs.Result watch(int nodeId, long incarnation) {
        return group.ask(new WatchLogs(nodeId, incarnation, 0, 0));
    }

    private Outcome<WatchLogs.Result> waitForNews(int nodeId) {
        return group.send(new WatchLogs(nodeId, 1, watch(nodeId, 1).version(), 10_000));
    }
}
