package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Position;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.member.BraidMember;
import io.braid.internal.client.producer.BraidTransactionalProducer;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The moments at which a lane passes from one member to another, which random runs seldom hit. */
class HandOverTest {
    private final SimCluster cluster = SimCluster.start(layout -> layout.autoBalance = false);
    private final Simulator simulator = cluster.simulator;
    private final SimLane lane = cluster.createLane("s");

    /** One of the names is kept by another broker than the stream is, so its member could still fetch. */
    @Test
    void aMemberThatCannotReachItsConsumerGroupStopsReadingBeforeItsHeirBegins() {
        List<String> names = List.of("a", "b", "c", "d", "e", "f");
        BraidClient cutOff = connect("cut-off");
        List<BraidMember> members =
                names.stream().map(name -> join(cutOff, name)).toList();
        members.forEach(this::awaitLane);
        cluster.nodes.stream()
                .filter(node -> node != lane.broker())
                .forEach(node -> simulator.network().block("cut-off", node.host()));
        BraidClient other = connect("other");
        List<BraidMember> heirs = names.stream().map(name -> join(other, name)).toList();
        simulator.runUntilPolled("an heir has the lane", () -> heirs.stream().anyMatch(HandOverTest::hasLane));
        lane.store(lane.chunk(0, "new"));
        simulator.runFor(Duration.ofSeconds(1));

        assertThat(IntStream.range(0, names.size())
                        .filter(i -> !heirs.get(i).lanes().isEmpty())
                        .mapToObj(members::get))
                .isNotEmpty()
                .allSatisfy(member -> assertThat(member.poll(Duration.ZERO)).isEmpty());
    }

    @Test
    void anHeirWaitsForTheTransactionThatHasItsLanesPosition() {
        lane.store(lane.chunk(0, "copied"));
        BraidClient client = connect("client");
        BraidMember member = join(client, "g");
        simulator.runUntilPolled("a record", () -> !member.poll(Duration.ZERO).isEmpty());
        BraidTransactionalProducer producer =
                cluster.await("a producer", client.producer().buildTransactionalAsync("job", Duration.ofHours(1)));
        producer.begin();
        cluster.await("positions", producer.includePositionsAsync(member));
        cluster.await("leaving", member.closeAsync());

        BraidMember heir = join(client, "g");
        simulator.runFor(Duration.ofSeconds(10));
        assertThat(hasLane(heir)).isFalse();
        cluster.await("a commit", producer.commitAsync());
        awaitLane(heir);
        assertThat(heir.positions()).containsExactly(new Position("s", 0, 0, 1));
    }

    private BraidClient connect(String host) {
        SimLoop loop = simulator.newProcess(host).newLoop();
        return cluster.await(
                "a client", BraidClient.connectAsync(loop, loop, cluster.servers(), Duration.ofSeconds(10)));
    }

    private BraidMember join(BraidClient client, String name) {
        return cluster.await(
                "a member",
                client.consumer()
                        .streams("s")
                        .consumerGroup(name)
                        .manualCommit()
                        .buildAsync());
    }

    private void awaitLane(BraidMember member) {
        simulator.runUntilPolled("a lane", () -> hasLane(member));
    }

    private static boolean hasLane(BraidMember member) {
        assertThat(member.poll(Duration.ZERO)).isEmpty();
        return !member.lanes().isEmpty();
    }
}
