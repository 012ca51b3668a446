package io.braid.internal.compat.kafka;

import io.braid.node.EmbeddedCluster;
import java.util.Map;

/** Braid in this process. Each node has two cores, so requests cross between them. */
final class Braids implements Servers {
    private static Braids shared;

    final EmbeddedCluster cluster = EmbeddedCluster.start(BROKERS, Map.of("node.cores", "2"));

    static synchronized Braids shared() {
        if (shared == null) {
            shared = new Braids();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.cluster::close));
        }
        return shared;
    }

    @Override
    public String bootstrap() {
        return cluster.kafkaServers();
    }

    @Override
    public void restart() {
        cluster.restart();
    }
}
