package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.WatchLogs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
        int lost = leaderId();
        group.stop(lost);

        assertThat(group.ask(request)).isEqualTo(first);
        assertThat(leaderId()).isNotEqualTo(lost);

        group.close();
        group.form();
        assertThat(group.streams()).containsExactly("s");
    }

    @Test
    void aLeaderWithoutAMajorityAnswersNoReadAndEndsItsWatches() {
        int leader = leaderId();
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
        int leader = leaderId();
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
        assertThat(leaderId()).isEqualTo(lagging);
        assertThat(group.streams()).isEqualTo(streams).hasSize(3001).doesNotContain("deleted");

        group.stop(lagging);
        group.start(lagging);
        assertThat(group.streams()).isEqualTo(streams);
    }

    private int leaderId() {
        return group.ask(new DescribeCluster()).leaderId();
    }
}
