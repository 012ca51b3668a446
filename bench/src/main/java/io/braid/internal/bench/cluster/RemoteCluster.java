package io.braid.internal.bench.cluster;

import io.braid.internal.cli.perf.BraidTarget;
import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A cluster that somebody else runs. Its processes and disks cannot be seen from here. */
public record RemoteCluster(Supplier<LoadTarget> target) implements Cluster {
    /** Time for the work of a deletion to end, since there is no way to tell. */
    private static final Duration REST = Duration.ofSeconds(10);

    private static final int PROBES = 5;

    public static Cluster braid(String servers) {
        return new RemoteCluster(() -> new BraidTarget(servers));
    }

    /** Kafka's client would try for two minutes, and then not say where. */
    public static Cluster kafka(String servers) throws IOException {
        try (KafkaTarget target = new KafkaTarget(servers)) {
            if (IntStream.range(0, PROBES).allMatch(probe -> target.liveBrokers() == 0)) {
                throw new IOException("No Kafka broker answers at " + servers + ". Check the addresses.");
            }
        }
        return new RemoteCluster(() -> new KafkaTarget(servers));
    }

    @Override
    public List<ProcessHandle> servers() {
        return List.of();
    }

    @Override
    public LoadTarget connect() {
        return target.get();
    }

    @Override
    public void awaitDeletion(Lanes lanes) throws InterruptedException {
        Thread.sleep(REST.toMillis());
    }
}
