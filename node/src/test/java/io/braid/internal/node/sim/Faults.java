package io.braid.internal.node.sim;

import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.Random;

/** Strikes a cluster at random times, until it is told to stop and put everything right. */
final class Faults {
    private final SimCluster cluster;
    private final Simulator simulator;
    private final Random random;
    private final boolean powerLoss;
    private boolean stopped;

    /** {@code powerLoss} makes killed nodes lose what they had not synced. */
    Faults(SimCluster cluster, boolean powerLoss) {
        this.cluster = cluster;
        this.simulator = cluster.simulator;
        this.random = simulator.random();
        this.powerLoss = powerLoss;
        later(this::strike);
    }

    void stop() {
        stopped = true;
        simulator.network().heal();
        simulator.network().setMaxDelay(Duration.ofMillis(1));
        cluster.nodes.forEach(node -> node.process().resume());
        cluster.startAll();
    }

    private void strike() {
        SimNode node = anyNode();
        switch (random.nextInt(8)) {
            case 0 -> simulator.network().breakConnections(random.nextDouble());
            case 1 -> simulator.network().setMaxDelay(Duration.ofNanos(100_000L << random.nextInt(9)));
            case 2 -> {
                simulator
                        .network()
                        .block(
                                node.host(),
                                random.nextInt(4) == 0 ? "client" : anyNode().host());
                later(simulator.network()::heal);
            }
            case 3 -> {
                node.process().pause();
                later(node.process()::resume);
            }
            case 4 -> cluster.consensus.deposeLeader();
            case 5 -> cluster.nodes.forEach(this::kill);
            default -> kill(node);
        }
        later(this::strike);
    }

    private void kill(SimNode node) {
        if (node.process().isAlive()) {
            node.process().kill();
            if (powerLoss) {
                node.disk.losePower(random);
            }
            later(node::start);
        }
    }

    private SimNode anyNode() {
        return cluster.nodes.get(random.nextInt(cluster.nodes.size()));
    }

    /** Delays range from milliseconds, which hit recoveries, to seconds, which outlast time-outs. */
    private void later(Runnable action) {
        simulator.after(random.nextLong(50_000_000L << random.nextInt(8)), () -> {
            if (!stopped) {
                action.run();
            }
        });
    }
}
