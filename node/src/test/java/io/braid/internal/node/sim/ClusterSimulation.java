package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.client.BraidClient;
import io.braid.internal.node.placement.Adaptation;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's run: a random cluster under a random load and random faults, and then the proof that all is there. */
final class ClusterSimulation {
    private static final Duration TIME_UNDER_FAULTS = Duration.ofSeconds(10);

    private final Simulator simulator;
    private final Random random;
    private final SimCluster cluster;
    private final Hazard hazard;
    private final History history;
    private final Map<Long, Integer> replicasByStreamId = new HashMap<>();
    private final boolean withKafka;
    private StreamConfig shared;

    ClusterSimulation(long seed) {
        simulator = new Simulator(seed);
        random = simulator.random();
        SimLayout layout = SimLayout.random(random);
        layout.adaptation = seed % 2 == 0 ? new Adaptation(1, 1) : null;
        cluster = new SimCluster(simulator, layout);
        Hazard drawn = Hazard.values()[random.nextInt(Hazard.values().length)];
        hazard = drawn.fewestCopies() > cluster.layout.backups() ? Hazard.CRASHES : drawn;
        history = new History(simulator, hazard == Hazard.DISASTER);
        withKafka = seed % 3 == 2 && !history.isLossAllowed();
    }

    Hazard hazard() {
        return hazard;
    }

    /** Returns a fingerprint of the run. */
    long run() {
        List<String> written = createStreams();
        List<String> streams =
                written.stream().filter(name -> !name.equals(History.DOOMED)).toList();
        boolean transactional = random.nextInt(3) == 0;
        boolean grouped = !transactional && !history.isLossAllowed() && random.nextBoolean();
        List<BraidClient> clients = Stream.generate(cluster::connectClient)
                .limit(transactional || grouped ? 1 : random.nextInt(1, 4))
                .toList();
        SimConsumer tailing = new SimConsumer(cluster, history, cluster.connectClient(), streams, false);
        SimConsumer restless = new SimConsumer(cluster, history, cluster.connectClient(), streams, true);
        List<SimProducer> producers = IntStream.range(0, clients.size())
                .mapToObj(id -> new SimProducer(simulator, history, id, clients.get(id), written))
                .toList();
        Optional<SimTransactions> transactions = transactional ? Optional.of(startTransactions()) : Optional.empty();
        Optional<SimConsumerGroup> group = grouped ? Optional.of(startConsumerGroup()) : Optional.empty();
        Optional<SimKafka> kafka = withKafka ? Optional.of(startKafka()) : Optional.empty();
        checkBudgets();

        Operator operator = new Operator(cluster, history, written);
        Faults faults = new Faults(cluster, hazard);
        simulator.runFor(TIME_UNDER_FAULTS);
        operator.stop();
        faults.stop();
        simulator.runFor(Duration.ofSeconds(1));
        producers.forEach(SimProducer::stop);
        transactions.ifPresent(SimTransactions::stop);
        group.ifPresent(SimConsumerGroup::stop);
        kafka.ifPresent(SimKafka::stop);
        heal();
        simulator.runUntilPolled(
                "every record is answered", () -> producers.stream().allMatch(SimProducer::isSettled));
        heal();
        tailing.finish();
        restless.finish();
        transactions.ifPresent(SimTransactions::settle);
        group.ifPresent(SimConsumerGroup::settle);
        kafka.ifPresent(SimKafka::settle);

        cluster.killAll();
        cluster.nodes.forEach(SimNode::start);
        heal();
        new SimConsumer(cluster, history, cluster.connectClient(), streams, false).finish();
        transactions.ifPresent(SimTransactions::audit);
        group.ifPresent(SimConsumerGroup::audit);
        kafka.ifPresent(SimKafka::audit);
        if (!history.isLossAllowed()) {
            simulator.runFor(SimLayout.CLEANER_DEADLINE.multipliedBy(2));
            awaitCleaner();
            heal();
            if (written.contains(History.DOOMED) && !cluster.has(History.DOOMED)) {
                replicasByStreamId.remove(written.indexOf(History.DOOMED) + 1L);
            }
            new ReplicaAudit(cluster).check(replicasByStreamId);
        }
        return 31 * simulator.events() + history.fingerprint();
    }

    /** The audit looks at one node after the other, so nothing may change meanwhile. */
    private void awaitCleaner() {
        simulator.runUntilPolled("the cleaner rests", () -> {
            long bytes = cluster.diskBytes();
            simulator.runFor(Duration.ofSeconds(1));
            return cluster.diskBytes() == bytes;
        });
    }

    /** A flipped bit is found by a scrub. After a disaster the operator gives up what is gone. */
    private void heal() {
        if (hazard != Hazard.CRASHES) {
            simulator.runFor(SimLayout.SCRUB_INTERVAL.plusSeconds(2));
        }
        cluster.awaitHealthy(() -> {
            if (history.isLossAllowed()) {
                cluster.insist(0, new AcceptLoss(true)).response();
            }
        });
    }

    private List<String> createStreams() {
        BraidClient client = cluster.connectClient();
        List<String> streams = IntStream.range(0, random.nextInt(1, 7))
                .mapToObj(i -> i == 1 ? History.DOOMED : "s" + i)
                .toList();
        shared = drawCopies();
        for (String stream : streams) {
            // Lanes move only between logs of one class, and leave garbage only in logs that they share.
            StreamConfig config = (random.nextInt(3) == 0 ? drawCopies() : shared)
                    .withStreamlets(random.nextInt(1, 3))
                    .withActiveGroups(random.nextInt(1, 3))
                    .withVirtualLogs(random.nextInt(4) == 0 ? 1 : 0);
            cluster.await("a stream", client.admin().createStreamsAsync(List.of(stream), config));
            replicasByStreamId.put(replicasByStreamId.size() + 1L, config.replicas());
        }
        return streams;
    }

    private SimTransactions startTransactions() {
        createBeside(SimTransactions.STREAMS);
        return new SimTransactions(cluster, history.isLossAllowed(), cluster::connectClient);
    }

    private SimKafka startKafka() {
        createBeside(List.of(SimKafka.TOPIC));
        return new SimKafka(cluster);
    }

    private SimConsumerGroup startConsumerGroup() {
        List<String> inputs = SimConsumerGroup.inputs(2);
        createBeside(inputs);
        createBeside(List.of(SimConsumerGroup.OUTPUT));
        SimConsumerGroup.Mode[] modes = SimConsumerGroup.Mode.values();
        return new SimConsumerGroup(cluster, inputs, modes[simulator.random().nextInt(modes.length)]);
    }

    /** Their lanes are in the same logs as the others, and so are moved and cleaned with those. */
    private void createBeside(List<String> streams) {
        StreamConfig config = shared.withStreamlets(random.nextInt(1, 3)).withActiveGroups(random.nextInt(1, 3));
        cluster.await("streams", cluster.connectClient().admin().createStreamsAsync(streams, config))
                .forEach(stream -> replicasByStreamId.put(stream.id(), config.replicas()));
    }

    private StreamConfig drawCopies() {
        int replicas = random.nextInt(hazard.fewestCopies(), cluster.layout.backups() + 1);
        boolean fsync = hazard == Hazard.POWER_LOSS || random.nextInt(3) == 0;
        return StreamConfig.defaults()
                .withReplicas(replicas)
                .withMinReplicas(random.nextInt(hazard.fewestCopies(), Math.min(replicas, 3) + 1))
                .withDurability(fsync ? Durability.FSYNC : Durability.REPLICATED);
    }

    private void checkBudgets() {
        for (SimNode node : cluster.nodes) {
            assertThat(node.metric("braid.broker.segment.bytes"))
                    .isLessThanOrEqualTo(cluster.layout.segmentMemoryBytes + 8192L * cluster.layout.cores);
        }
        simulator.after(TimeUnit.SECONDS.toNanos(2), this::checkBudgets);
    }
}
