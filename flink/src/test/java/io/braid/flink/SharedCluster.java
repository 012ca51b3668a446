package io.braid.flink;

import io.braid.client.Braid;
import io.braid.node.EmbeddedCluster;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One Braid cluster of three nodes for all tests in this JVM. A test that stops nodes starts a cluster of its own. */
public final class SharedCluster {
    /** Its groups are small, so that a few records fill several. */
    private static final EmbeddedCluster CLUSTER = EmbeddedCluster.start(3, Map.of("group.size", "16KiB"));

    private static final Braid BRAID = Braid.connect(CLUSTER.servers());
    private static final AtomicInteger NAMES = new AtomicInteger();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            BRAID.close();
            CLUSTER.close();
        }));
    }

    private SharedCluster() {}

    public static String servers() {
        return CLUSTER.servers();
    }

    /** A client that stays open until the JVM ends. */
    public static Braid braid() {
        return BRAID;
    }

    /** A name for a stream, a group or a transactional id that no other test has. */
    public static String uniqueName(String prefix) {
        return prefix + "-" + NAMES.incrementAndGet();
    }
}
