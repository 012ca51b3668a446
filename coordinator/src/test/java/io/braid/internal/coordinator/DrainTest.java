package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static io.braid.internal.protocol.message.ChangeNode.Action.DRAIN;
import static io.braid.internal.protocol.message.ChangeNode.Action.REMOVE;
import static io.braid.internal.protocol.message.ChangeNode.Action.RESUME;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Register;
import java.util.List;
import org.junit.jupiter.api.Test;

class DrainTest {
    @Test
    void aDrainedBrokersLogsLeaveForGoodAndItGetsNoLanes() {
        SimGroup group = SimGroup.withNodes(4);
        group.ask(create(spec(16, 0, 0), "shared"));
        group.ask(create(spec(8, 0, 8), "own"));
        group.ask(new ChangeNode(3, DRAIN));
        group.kill(0);
        group.start(0);
        group.join(register(3, 2));
        group.ask(create(spec(12, 0, 0), "later"));
        group.recoverLogsOn(0, 1, 2, 3);

        assertThat(group.brokersOf(List.of("shared", "own", "later"))).containsOnly(0, 1, 2);
        assertThat(node(group, 3).draining()).isTrue();
        group.await("healthy", () -> group.status().problems().isEmpty());

        group.ask(new ChangeNode(3, RESUME));
        group.runSeconds(20);
        assertThat(node(group, 3).logs()).isZero();
        group.ask(create("resumed"));
        assertThat(group.brokersOf(List.of("resumed"))).containsExactly(3);
    }

    @Test
    void replicasAreCopiedBeforeTheyAreDropped() {
        SealedLog log = new SealedLog("", "", "", "");
        log.addSealed(0, 1, 2);
        long open = log.open();
        log.group.ask(new ChangeNode(1, DRAIN));
        assertThat(log.group.watch(SealedLog.BROKER).logs().get(0).retireThrough())
                .isEqualTo(open);
        log.seal(open, 0, 1, 2);

        FakeNode.Restoring first = log.nextRestore();
        log.group.runSeconds(2);
        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 1, 2, 3);
        assertThat(log.group.status().problems()).isEmpty();
        assertThat(log.group.refusal(new ChangeNode(1, REMOVE), ErrorCode.INVALID_REQUEST))
                .contains("still has 0 logs and 2 replicas");

        first.succeed();
        log.group.await("one is left", () -> node(log.group, 1).replicas() == 1);
        log.nextRestore().succeed();
        log.group.await("none is left", () -> node(log.group, 1).replicas() == 0);
        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 2, 3);
        assertThat(log.lengthOn(1, 1)).isZero();
    }

    @Test
    void aCopyThatFallsShortIsRetriedSlowlyAndResumingKeepsTheReplica() {
        SealedLog log = new SealedLog("", "", "", "");
        log.addSealed(0, 1, 2);
        log.group.onRestore = restoring -> {
            log.asked.add(restoring);
            restoring.findOnly(10);
        };
        log.group.ask(new ChangeNode(1, DRAIN));
        log.group.runSeconds(10);
        assertThat(log.asked.size()).isBetween(3, 10);
        assertThat(log.group.status().problems()).anyMatch(problem -> problem.contains("Repair keeps failing"));

        log.group.ask(new ChangeNode(1, RESUME));
        log.group.await("the target is dropped", () -> log.replicasOf(1).length == 3);
        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aDeadNodeIsRetiredWithoutTheRepairDelay() {
        SealedLog log = new SealedLog("", "", "", "");
        log.addSealed(0, 1, 2);
        log.group.onRestore = FakeNode.Restoring::succeed;
        log.group.crash(1);
        log.group.ask(new ChangeNode(1, DRAIN));
        log.group.runSeconds(SimGroup.REPAIR_DELAY_SECONDS / 4);
        log.group.ask(new ChangeNode(1, REMOVE));

        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 2, 3);
        log.group.await("healthy", () -> log.group.status().problems().isEmpty());
    }

    @Test
    void aDrainNeedsOthersToTakeOver() {
        SealedLog log = new SealedLog("", "", "", "");
        log.group.ask(new ChangeNode(3, DRAIN));
        log.group.ask(new ChangeNode(3, DRAIN));

        assertThat(log.group.refusal(new ChangeNode(2, DRAIN), ErrorCode.NOT_ENOUGH_BACKUPS))
                .contains("2 backups would remain", "need 3");
        assertThat(log.group.refusal(new ChangeNode(SealedLog.BROKER, DRAIN), ErrorCode.INVALID_REQUEST))
                .contains("no broker would remain");
        assertThat(log.group.refusal(new ChangeNode(77, DRAIN), ErrorCode.INVALID_REQUEST))
                .contains("no node 77");
        log.group.refusal(create(spec(1, 4, 0), "wide"), ErrorCode.NOT_ENOUGH_BACKUPS);
    }

    @Test
    void onlyADrainedNodeThatIsNoVoterIsRemoved() {
        SimGroup group = SimGroup.withNodes(3);
        group.ask(new ChangeNode(0, DRAIN));

        assertThat(group.refusal(new ChangeNode(0, REMOVE), ErrorCode.INVALID_REQUEST))
                .contains("is a coordinator");
        assertThat(group.refusal(new ChangeNode(1, REMOVE), ErrorCode.INVALID_REQUEST))
                .contains("Drain it first");
    }

    @Test
    void aDrainThatWouldFillTheOtherDisksIsRefused() {
        SealedLog log = new SealedLog("", "", "", "");
        log.addSealed(0, 1, 2);
        log.group.status().nodes().forEach(node -> log.group.node(node.nodeId()).freeBytes = 250);
        log.group.runSeconds(2);

        assertThat(log.group.refusal(new ChangeNode(1, DRAIN), ErrorCode.NOT_ENOUGH_BACKUPS))
                .contains("would fill");
    }

    @Test
    void aRemovedNodeIsRefusedForGoodAndIsNotMissedButItsIdIsFree() {
        SimGroup group = new SimGroup(1, 1);
        List.of(0, 1, 2).forEach(nodeId -> group.join(register(nodeId, 3, 1L << 30)));
        group.send(new ChangeNode(2, DRAIN));
        group.send(register(2, 3, 1L << 30));
        group.ask(new ChangeNode(2, REMOVE));
        group.ask(new ChangeNode(2, REMOVE));
        group.kill(0);
        group.start(0);

        group.refusal(group.node(2).heartbeat(), ErrorCode.NOT_REGISTERED);
        assertThat(group.refusal(register(2, 1), ErrorCode.WRONG_DIRECTORY)).contains("was removed");
        group.await("healthy", () -> group.status().problems().isEmpty());
        assertThat(group.status().nodes()).hasSize(2);
        assertThat(group.ask(create("s")).spec().replicas()).isEqualTo(2);

        group.join(Requests.restart(2, "new folder", Register.Loss.NOTHING));
        assertThat(node(group, 2).draining()).isFalse();
        group.refusal(register(2, 3), ErrorCode.WRONG_DIRECTORY);
    }

    private static DescribeCluster.NodeStatus node(SimGroup group, int nodeId) {
        return group.status().nodes().stream()
                .filter(node -> node.nodeId() == nodeId)
                .findFirst()
                .orElseThrow();
    }
}
