package io.braid.internal.node.sim;

import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Strikes a cluster at random times, until it is told to stop and put everything right. */
final class Faults {
    private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
    private final SimCluster cluster;
    private final Simulator simulator;
    private final Random random;
    private final Hazard hazard;
    private final SimNode victim;
    private final List<Consumer<SimNode>> kinds = new ArrayList<>();
    private boolean stopped;

    /** Each run leaves some kinds out, so that the rest meet each other more often. */
    Faults(SimCluster cluster, Hazard hazard) {
        this.cluster = cluster;
        this.simulator = cluster.simulator;
        this.random = simulator.random();
        this.hazard = hazard;
        this.victim = cluster.nodes.get(cluster.nodes.size() - 1 - random.nextInt(cluster.layout.backups()));
        kinds.add(this::kill);
        Stream.<Consumer<SimNode>>of(
                        node -> simulator.network().breakConnections(random.nextDouble()),
                        node -> simulator.network().setMaxDelay(Duration.ofNanos(100_000L << random.nextInt(9))),
                        this::blockOneWay,
                        this::cutOffFromVoters,
                        this::pause,
                        node -> cluster.consensus.deposeLeader(),
                        node -> cluster.nodes.forEach(this::kill),
                        this::leave,
                        this::fillDisk,
                        this::stallDisk,
                        node -> harmDisk(hazard == Hazard.DISASTER ? node : victim),
                        node -> kill(victim))
                .filter(kind -> random.nextInt(3) > 0)
                .forEach(kinds::add);
        // This one takes seconds of calm to unfold, and bites hardest where the backups are not the voters.
        if (random.nextInt(cluster.layout.separateBackups > 0 ? 3 : 16) == 0) {
            SimNode broker = cluster.nodes.get(random.nextInt(cluster.layout.brokers));
            between(500_000_000L, 2_000_000_000L, () -> oversleep(broker));
            between(6_000_000_000L, 8_000_000_000L, this::strike);
        } else {
            later(this::strike);
        }
    }

    void stop() {
        LOG.info("The faults stop.");
        stopped = true;
        simulator.network().heal();
        simulator.network().setMaxDelay(Duration.ofMillis(1));
        for (SimNode node : cluster.nodes) {
            cluster.consensus.setIsolated(node.id(), false);
            node.disk().setFull(false);
            node.unstall();
            node.process().resume();
            startIfDead(node);
        }
    }

    private void strike() {
        kinds.get(random.nextInt(kinds.size())).accept(anyNode());
        after(50_000_000L << random.nextInt(6), this::strike);
    }

    private void blockOneWay(SimNode node) {
        String other = random.nextInt(4) == 0 ? "client" : anyNode().host();
        LOG.info("Nothing gets from node {} to {}.", node.id(), other);
        simulator.network().block(node.host(), other);
        later(() -> simulator.network().unblock(node.host(), other));
    }

    /** The node is deposed while clients and some backups still reach it. */
    private void cutOffFromVoters(SimNode node) {
        after(8_000_000_000L, isolate(node, List.of(node.host())));
    }

    /** The node sleeps through its deposing, clients wait for it, and those who fenced it restart before it wakes. */
    private void oversleep(SimNode node) {
        Runnable reunite = isolate(node, List.of(node.host(), "client"));
        LOG.info("Node {} oversleeps.", node.id());
        node.process().pause();
        between(3_500_000_000L, 4_500_000_000L, () -> {
            for (SimNode other : cluster.nodes.subList(cluster.layout.voters(), cluster.nodes.size())) {
                if (other != node) {
                    kill(other);
                    startIfDead(other);
                }
            }
            after(500_000_000L, node.process()::resume);
            between(500_000_000L, 1_500_000_000L, reunite);
        });
    }

    /** Nothing gets from the other voters to {@code hosts} until the result is run. */
    private Runnable isolate(SimNode node, List<String> hosts) {
        List<SimNode> voters = cluster.nodes.subList(0, cluster.layout.voters()).stream()
                .filter(voter -> voter != node)
                .toList();
        LOG.info("The voters cannot reach {}.", hosts);
        voters.forEach(voter -> hosts.forEach(host -> simulator.network().block(voter.host(), host)));
        cluster.consensus.setIsolated(node.id(), true);
        return () -> {
            voters.forEach(voter -> hosts.forEach(host -> simulator.network().unblock(voter.host(), host)));
            cluster.consensus.setIsolated(node.id(), false);
        };
    }

    private void pause(SimNode node) {
        LOG.info("Node {} is paused.", node.id());
        node.process().pause();
        later(node.process()::resume);
    }

    private void kill(SimNode node) {
        if (node.process().isAlive()) {
            LOG.info("Node {} is killed.", node.id());
            node.process().kill();
            if (hazard.cutsPowerOf(node, victim) && random.nextBoolean()) {
                node.losePower();
            }
            restartLater(node);
        }
    }

    private void leave(SimNode node) {
        if (node.process().isAlive()) {
            node.leave(() -> restartLater(node));
        }
    }

    private void fillDisk(SimNode node) {
        LOG.info("The disk of node {} is full.", node.id());
        node.disk().setFull(true);
        later(() -> node.disk().setFull(false));
    }

    private void stallDisk(SimNode node) {
        node.stall(SimNode.Calls.values()[random.nextInt(SimNode.Calls.values().length)]);
        after(100_000_000L << random.nextInt(9), node::unstall);
    }

    private void harmDisk(SimNode node) {
        if (hazard.harmsDiskOf(node, victim)) {
            LOG.info("The disk of node {} suffers.", node.id());
            switch (random.nextInt(4)) {
                case 0 -> node.disk().failNextSync();
                case 1 -> {
                    kill(node);
                    node.wipe();
                }
                default -> node.disk().flipBit(random, name -> true);
            }
        }
    }

    private void restartLater(SimNode node) {
        if (stopped) {
            startIfDead(node);
        } else {
            later(() -> startIfDead(node));
        }
    }

    private static void startIfDead(SimNode node) {
        if (!node.process().isAlive()) {
            node.start();
        }
    }

    private SimNode anyNode() {
        return cluster.nodes.get(random.nextInt(cluster.nodes.size()));
    }

    /** Delays range from milliseconds, which hit recoveries, to seconds, which outlast time-outs. */
    private void later(Runnable action) {
        after(50_000_000L << random.nextInt(8), action);
    }

    private void after(long maxNanos, Runnable action) {
        between(0, maxNanos, action);
    }

    private void between(long minNanos, long maxNanos, Runnable action) {
        simulator.after(random.nextLong(minNanos, maxNanos), () -> {
            if (!stopped) {
                action.run();
            }
        });
    }
}
