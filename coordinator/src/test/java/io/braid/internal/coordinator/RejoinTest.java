package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejoinTest {
    private RatisGroup group;
    private int leader;
    private int wiped;
    private int third;

    @BeforeEach
    void form(@TempDir Path directory) throws IOException {
        group = new RatisGroup(directory, 3);
        group.form();
        group.ask(create("first"));
        leader = group.leaderId();
        wiped = (leader + 1) % 3;
        third = (leader + 2) % 3;
    }

    @AfterEach
    void stop() {
        group.close();
        assertThat(group.faults).isEmpty();
    }

    @Test
    void aWipedVoterGetsTheSnapshotAndCountsAgain() throws IOException {
        for (int i = 0; i < 20; i++) {
            group.ask(create(Requests.spec(1, 0, 0), Requests.names("batch" + i + "-", 150)));
        }
        await().until(() -> group.files(leader, "current", "log_0-").isEmpty());
        group.wipe(wiped);
        group.rejoin(wiped);

        group.stop(wiped);
        group.start(wiped);
        assertCanLeadWithEverything(wiped);
    }

    @Test
    void aWipedLeaderRejoins() throws IOException {
        group.wipe(leader);
        group.rejoin(leader);

        assertCanLeadWithEverything(leader);
    }

    @Test
    void aReplacementAtAnotherAddressIsAddedOnceTheOthersKnowItAndMayRestartMeanwhile() throws IOException {
        group.wipe(wiped);
        group.moveToFreePort(wiped);
        RatisConsensus replacement = group.create(wiped, Requests.CLUSTER);
        await().until(() -> !replacement.rejoin()
                && !group.files(wiped, "current", "raft-meta").isEmpty());
        group.stop(wiped);

        for (int nodeId : List.of(leader, third)) {
            group.stop(nodeId);
            group.start(nodeId);
            assertThat(group.streams()).containsExactly("first");
        }
        group.rejoin(wiped);
        group.stop(wiped);
        group.rejoin(wiped);

        assertCanLeadWithEverything(wiped);
    }

    @Test
    void twoWipedVotersWaitWithoutStartingALog() throws IOException {
        group.wipe(wiped);
        group.wipe(third);
        List<RatisConsensus> empty =
                List.of(group.create(wiped, Requests.CLUSTER), group.create(third, Requests.CLUSTER));
        for (int round = 0; round < 5; round++) {
            for (RatisConsensus voter : empty) {
                assertThat(voter.rejoin()).isFalse();
            }
        }

        assertThat(group.directory(wiped)).doesNotExist();
        assertThat(group.directory(third)).doesNotExist();
    }

    @Test
    void aVoterIsNotRemovedForATwinOrAStranger(@TempDir Path elsewhere) throws IOException {
        try (RatisGroup twins = new RatisGroup(elsewhere, 0)) {
            twins.addresses.putAll(group.addresses);
            twins.moveToFreePort(wiped);
            assertStaysOut(twins, Requests.CLUSTER);

            group.stop(wiped);
            assertStaysOut(twins, new UUID(1, 2).toString());
            Address extra = twins.addresses.get(wiped);
            twins.moveToFreePort(wiped);
            twins.addresses.put(3, extra);
            assertStaysOut(twins, Requests.CLUSTER);
        }
        group.start(wiped);

        assertCanLeadWithEverything(wiped);
    }

    private void assertStaysOut(RatisGroup twins, String clusterId) throws IOException {
        assertThat(twins.create(wiped, clusterId).rejoin()).isFalse();
        assertThat(twins.directory(wiped).getParent()).doesNotExist();
        twins.stop(wiped);
    }

    /** Leaves it the only running voter that has the last entry. */
    private void assertCanLeadWithEverything(int nodeId) throws IOException {
        int behind = (nodeId + 1) % 3;
        group.stop(behind);
        group.ask(create("last"));
        List<String> streams = group.streams();
        group.stop((nodeId + 2) % 3);
        group.start(behind);

        assertThat(group.leaderId()).isEqualTo(nodeId);
        assertThat(group.streams()).isEqualTo(streams).contains("first", "last");
        group.awaitSameState();
    }
}
