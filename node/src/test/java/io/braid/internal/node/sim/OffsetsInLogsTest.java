package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Position;
import io.braid.client.StreamConfig;
import io.braid.internal.client.admin.BraidAdmin;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What consumer groups leave in their logs. */
class OffsetsInLogsTest {
    private final SimCluster cluster = SimCluster.start(layout -> {});
    private final BraidAdmin admin = cluster.connectClient().admin();

    @Test
    void anyNumberOfCommitsTakesBoundedSpaceAndTheLastSurvivesARestart() {
        cluster.createLane("s");
        for (int offset = 1; offset <= 10_000; offset++) {
            commit("g", new Position("s", 0, 0, offset));
        }
        cluster.simulator.runFor(SimLayout.CLEANER_DEADLINE);

        assertThat(cluster.metric("braid.backup.written.bytes")).isGreaterThan(2_000_000);
        assertThat(cluster.diskBytes()).isLessThan(200_000);
        cluster.killAll();
        cluster.startAll();
        assertThat(committed("g")).containsExactly(new Position("s", 0, 0, 10_000));
    }

    @Test
    void theOffsetsOfADeletedStreamAreDroppedAndNotInherited() {
        cluster.createLane("s");
        commit("g", new Position("s", 0, 0, 7));
        cluster.delete("s");
        cluster.createLane("s");

        assertThat(committed("g")).isEmpty();
        cluster.simulator.runUntilPolled("the sweep", () -> cluster.metric("braid.broker.consumer.group.rows") == 0);
        assertThat(cluster.await("a list", admin.consumerGroups().list())).isEmpty();
    }

    @Test
    void moreOffsetsThanAPageHoldsComeBackWholeFromAnotherBroker() {
        cluster.await(
                "a stream",
                admin.createStreamsAsync(List.of("s"), StreamConfig.defaults().withStreamlets(12_000)));
        List<Position> positions = IntStream.range(0, 12_000)
                .mapToObj(i -> new Position("s", i, 0, i))
                .toList();
        cluster.await("a commit", admin.consumerGroups().commit("g", positions));
        cluster.killAll();
        cluster.nodes.forEach(SimNode::start);

        assertThat(committed("g")).isEqualTo(positions);
    }

    private void commit(String name, Position position) {
        cluster.await("a commit", admin.consumerGroups().commit(name, List.of(position)));
    }

    private List<Position> committed(String name) {
        return cluster.await("positions", admin.consumerGroups().committed(name));
    }
}
