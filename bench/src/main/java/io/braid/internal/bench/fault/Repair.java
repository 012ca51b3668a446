package io.braid.internal.bench.fault;

import io.braid.client.BraidException;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.history.History;
import io.braid.internal.bench.history.Traffic;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Times the repair of a wiped voter, and then proves it by taking the replicas of two other nodes away. */
public final class Repair {
    private static final int TYPICAL_VALUE_BYTES = 1000;
    private static final int RECORDS_PER_SECOND = 20_000;
    private static final long POLL_MILLIS = 100;

    /**
     * The run has passed when there are no violations.
     *
     * @param repairS from the wiped node's start until the cluster was healthy; null if it never was
     */
    public record Outcome(
            long records,
            long storedBytes,
            long wipedBytes,
            @Nullable Double repairS,
            List<String> violations) {}

    private final Testbed testbed;
    private final Traffic traffic;
    private final Consumer<String> output;
    private long storedBytes;
    private long wipedBytes;
    private @Nullable Double repairSeconds;

    private Repair(Testbed testbed, Traffic traffic, Consumer<String> output) {
        this.testbed = testbed;
        this.traffic = traffic;
        this.output = output;
    }

    /** Leaves the logs in {@code folder}, and after a violation the data too. */
    public static Outcome run(Path folder, List<String> settings, long preloadBytes, Consumer<String> output)
            throws IOException, InterruptedException {
        try (ProcessGroup group = new ProcessGroup("braid", folder);
                Testbed testbed = new Testbed(group, "", settings);
                Traffic traffic = new Traffic(testbed.cluster(), TYPICAL_VALUE_BYTES)) {
            Outcome outcome = new Repair(testbed, traffic, output).run(preloadBytes);
            if (!outcome.violations().isEmpty()) {
                group.keepData();
            }
            return outcome;
        }
    }

    private Outcome run(long preloadBytes) throws InterruptedException {
        History history = traffic.history();
        try {
            write(preloadBytes);
            wipeAndHeal(testbed.nodes().get(0));
            loseReplicasAndRead(testbed.nodes().subList(1, 3));
        } catch (IOException | BraidException e) {
            history.violation(String.valueOf(e.getMessage()));
        }
        return new Outcome(history.acknowledgedRecords(), storedBytes, wipedBytes, repairSeconds, history.violations());
    }

    private void write(long bytes) throws IOException, InterruptedException {
        output.accept("Writing " + Units.formatBytes(bytes) + ", copies included.");
        traffic.startProducers(RECORDS_PER_SECOND);
        while (storedBytes < bytes && traffic.history().violations().isEmpty()) {
            Thread.sleep(POLL_MILLIS);
            storedBytes =
                    testbed.nodes().stream().mapToLong(BraidNode::replicaBytes).sum();
        }
        traffic.stopProducers();
        testbed.awaitDelivery(traffic);
        testbed.awaitHealthy();
    }

    private void wipeAndHeal(BraidNode voter) throws IOException, InterruptedException {
        output.accept("Wiping the folder of " + voter + ".");
        testbed.kill(List.of(voter));
        wipedBytes = voter.replicaBytes();
        ProcessGroup.deleteFolder(voter.folder());
        // A status from before the leader has noticed would pass for a finished repair.
        testbed.awaitStatus(
                "the leader to notice", status -> Waiting.unless(!status.isHealthy(), "It sees no problem."));
        long startNanos = System.nanoTime();
        testbed.restart(List.of(voter));
        testbed.awaitHealthy();
        repairSeconds = Waiting.secondsSince(startNanos);
    }

    /** Both go at once, so that no repair can come between them. */
    private void loseReplicasAndRead(List<BraidNode> nodes) throws IOException, InterruptedException {
        output.accept("Deleting the replicas of " + nodes + ", and reading everything.");
        testbed.kill(nodes);
        for (BraidNode node : nodes) {
            ProcessGroup.deleteFolder(node.replicaFolder());
        }
        testbed.restart(nodes);
        traffic.startFinalRead();
        testbed.awaitDelivery(traffic);
        testbed.awaitHealthy();
    }
}
