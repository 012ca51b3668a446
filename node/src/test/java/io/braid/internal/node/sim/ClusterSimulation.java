package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.client.BraidClient;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's run: a random cluster under a random load and random faults, and then the proof that all is there. */
final class ClusterSimulation {
    private static final Duration TIME_UNDER_FAULTS = Duration.ofSeconds(12);

    private final Simulator simulator;
    private final Random random;
    private final SimCluster cluster;
    private final History history = new History();
    private final boolean powerLoss;

    ClusterSimulation(long seed) {
        simulator = new Simulator(seed);
        random = simulator.random();
        cluster = new SimCluster(simulator, SimLayout.random(random));
        powerLoss = random.nextInt(4) == 0;
    }

    /** Returns a fingerprint of the run. */
    long run() {
        List<String> streams = createStreams();
        List<BraidClient> clients =
                Stream.generate(this::connect).limit(random.nextInt(1, 4)).toList();
        SimConsumer tailing = new SimConsumer(cluster, history, connect(), streams, false);
        SimConsumer restless = new SimConsumer(cluster, history, connect(), streams, true);
        List<SimProducer> producers = IntStream.range(0, clients.size())
                .mapToObj(id -> new SimProducer(simulator, history, id, clients.get(id), streams))
                .toList();
        checkBudgets();

        Faults faults = new Faults(cluster, powerLoss);
        simulator.runFor(TIME_UNDER_FAULTS);
        faults.stop();
        simulator.runFor(Duration.ofSeconds(1));
        producers.forEach(SimProducer::stop);
        restless.calmDown();
        simulator.runUntil("every record is answered", () -> producers.stream().allMatch(SimProducer::isSettled));
        simulator.runUntil("the consumers catch up", () -> tailing.hasReadAll() && restless.hasReadAll());

        cluster.killAll();
        cluster.startAll();
        SimConsumer fresh = new SimConsumer(cluster, history, connect(), streams, false);
        simulator.runUntil("every record is read after a restart", fresh::hasReadAll);
        assertThat(history.size()).isPositive();
        return 31 * simulator.events() + history.fingerprint();
    }

    /** Under power loss only streams with fsync durability have promised anything. */
    private List<String> createStreams() {
        BraidClient client = connect();
        List<String> streams =
                IntStream.range(0, random.nextInt(1, 7)).mapToObj(i -> "s" + i).toList();
        for (String stream : streams) {
            StreamConfig config = StreamConfig.defaults()
                    .withStreamlets(random.nextInt(1, 4))
                    .withActiveGroups(random.nextInt(1, 3))
                    .withReplicas(random.nextInt(1, cluster.layout.backups() + 1))
                    .withDurability(powerLoss || random.nextInt(3) == 0 ? Durability.FSYNC : Durability.REPLICATED)
                    .withVirtualLogs(random.nextInt(4) == 0 ? 1 : 0);
            cluster.await("a stream", client.admin().createStreamsAsync(List.of(stream), config));
        }
        return streams;
    }

    private BraidClient connect() {
        SimLoop loop = simulator.newProcess("client").newLoop();
        List<Address> servers = IntStream.range(0, cluster.nodes.size())
                .mapToObj(SimLayout::address)
                .toList();
        return cluster.await("a client", BraidClient.connectAsync(loop, loop, servers, Duration.ofSeconds(10)));
    }

    private void checkBudgets() {
        for (SimNode node : cluster.nodes) {
            assertThat(node.metric("braid.broker.segment.bytes"))
                    .isLessThanOrEqualTo(cluster.layout.segmentMemoryBytes + 8192L * cluster.layout.cores);
        }
        simulator.after(TimeUnit.MILLISECONDS.toNanos(500), this::checkBudgets);
    }
}
