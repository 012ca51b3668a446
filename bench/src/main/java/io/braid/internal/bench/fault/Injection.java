package io.braid.internal.bench.fault;

import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.fault.Proxy.Flow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One fault, from its start until every node runs and is reachable again. */
final class Injection {
    /** Outages fall on both sides of the failure time-out, and of that plus the repair delay. */
    private static final int LONGEST_OUTAGE_MILLIS = 8000;

    private final Testbed testbed;
    private final Random random;
    private final Consumer<String> announce;
    private final List<BraidNode> shuffled;
    private final int outageMillis;
    private BraidNode node;

    Injection(Testbed testbed, long seed, Consumer<String> announce) {
        this.testbed = testbed;
        this.announce = announce;
        random = new Random(seed);
        shuffled = new ArrayList<>(testbed.nodes());
        Collections.shuffle(shuffled, random);
        node = shuffled.get(0);
        outageMillis = random.nextInt(LONGEST_OUTAGE_MILLIS);
    }

    /** The node that a fault of one node has hit. */
    BraidNode node() {
        return node;
    }

    void inject(Fault fault) throws IOException, InterruptedException {
        switch (fault) {
            case KILL -> kill(List.of(node));
            case KILL_TWO -> kill(shuffled.subList(0, 2));
            case KILL_ALL -> kill(testbed.nodes());
            case TERMINATE -> terminate();
            case PAUSE -> pause();
            case PARTITION -> partition(Flow.values());
            case PARTITION_NODES -> partition(Flow.NODE_REQUESTS, Flow.NODE_REPLIES);
            case PARTITION_REQUESTS -> oneWay(Flow.NODE_REQUESTS, Flow.CLIENT_REQUESTS);
            case PARTITION_REPLIES -> oneWay(Flow.NODE_REPLIES, Flow.CLIENT_REPLIES);
            case WIPE -> wipe(node.folder());
            case WIPE_REPLICAS -> wipe(node.replicaFolder());
            case FLIP_BYTES -> damage(ReplicaFiles::flipByte);
            case TRUNCATE_FILES -> damage(ReplicaFiles::truncate);
            case DELETE_FILES -> damage((file, unused) -> Files.delete(file));
        }
    }

    private void kill(List<BraidNode> nodes) throws IOException, InterruptedException {
        announceOutage(nodes.stream().map(BraidNode::toString).collect(Collectors.joining(", ")));
        testbed.kill(nodes);
        restartAfterOutage(nodes);
    }

    private void terminate() throws IOException, InterruptedException {
        announceOutage(node.toString());
        testbed.terminate(List.of(node));
        restartAfterOutage(List.of(node));
    }

    private void pause() throws IOException, InterruptedException {
        announceOutage(node.toString());
        node.pause();
        Thread.sleep(outageMillis);
        node.resume();
    }

    private void oneWay(Flow ofNodes, Flow ofClients) throws InterruptedException {
        switch (random.nextInt(3)) {
            case 0 -> partition(ofNodes);
            case 1 -> partition(ofClients);
            default -> partition(ofNodes, ofClients);
        }
    }

    private void partition(Flow... flows) throws InterruptedException {
        boolean drops = random.nextBoolean();
        String what = Arrays.toString(flows).toLowerCase(Locale.ROOT).replace('_', ' ');
        announceOutage(node + " " + what + (drops ? " dropped" : " delayed"));
        Proxy proxy = testbed.proxy(node);
        proxy.hold(Set.of(flows));
        Thread.sleep(outageMillis);
        if (drops) {
            proxy.hangUp();
        }
        proxy.hold(Set.of());
    }

    private void wipe(Path folder) throws IOException, InterruptedException {
        announceOutage(node.toString());
        testbed.kill(List.of(node));
        ProcessGroup.deleteFolder(folder);
        restartAfterOutage(List.of(node));
    }

    /** A healthy node may have no replica: repair moves its copies to the others while it is down. */
    private void damage(ReplicaFiles.Damage damage) throws IOException, InterruptedException {
        for (BraidNode candidate : shuffled) {
            node = candidate;
            if (!ReplicaFiles.list(node).isEmpty() && !damageNode(damage).isEmpty()) {
                return;
            }
        }
        throw new IOException("No node has a replica file to damage.");
    }

    private List<String> damageNode(ReplicaFiles.Damage damage) throws IOException, InterruptedException {
        boolean runs = random.nextBoolean();
        if (!runs) {
            testbed.kill(List.of(node));
        }
        List<String> hit = ReplicaFiles.damage(node, damage, random);
        if (runs) {
            announce.accept(node + " " + hit + " while it runs");
        } else {
            announceOutage(node + " " + hit + " and killed");
            restartAfterOutage(List.of(node));
        }
        return hit;
    }

    private void restartAfterOutage(List<BraidNode> nodes) throws IOException, InterruptedException {
        Thread.sleep(outageMillis);
        testbed.restart(nodes);
    }

    private void announceOutage(String what) {
        announce.accept(String.format(Locale.ROOT, "%s for %.1f s", what, outageMillis / 1e3));
    }
}
