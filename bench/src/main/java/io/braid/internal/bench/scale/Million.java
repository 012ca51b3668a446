package io.braid.internal.bench.scale;

import io.braid.client.Braid;
import io.braid.client.NodeStatus;
import io.braid.client.Producer;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import io.braid.internal.protocol.Limits;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What very many streams cost in time and heap, and how fast the cluster recovers with them. */
@Command(name = "million", description = "Creates, writes and reads many streams; then restarts and kills nodes.")
public final class Million implements ScaleRun {
    private static final String PREFIX = "tenant-";
    private static final int RECORD_BYTES = 100;
    private static final int PROBED_STREAMS = 2000;

    @Option(names = "--streams", paramLabel = "N", description = "How many (default: 1000000).")
    private int streams = 1_000_000;

    @Override
    public long neededBytes() {
        Rig.requireRange("--streams", streams, 100, 2_000_000, "100 to 2000000");
        return 4000L * streams;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of(), (testbed, group) -> {
            // Classes and pools that the first records bring in are not a cost of streams.
            testbed.braid().admin().createStreams(Rig.names("warm-", 64), Rig.STREAM);
            try (Feed warm = new Feed(testbed.braid(), "warm-", 64, RECORD_BYTES)) {
                IntStream.range(0, 64).forEach(stream -> warm.append(stream, 1));
                warm.readAll();
            }
            long[] emptyHeaps = testbed.liveHeapBytes();
            fill(rig, testbed.braid());
            weigh(rig, testbed, emptyHeaps);
            recover(rig, testbed);
        });
    }

    private void fill(Rig rig, Braid braid) {
        List<String> names = Rig.names(PREFIX, streams);
        rig.note("streams", streams, "");
        long startNanos = System.nanoTime();
        for (int first = 0; first < streams; first += Limits.MAX_NAMES_PER_REQUEST) {
            int end = Math.min(streams, first + Limits.MAX_NAMES_PER_REQUEST);
            braid.admin().createStreams(names.subList(first, end), Rig.STREAM);
        }
        rig.atMost("create", Waiting.secondsSince(startNanos), "s", 120);
        startNanos = System.nanoTime();
        try (Feed feed = new Feed(braid, PREFIX, streams, RECORD_BYTES)) {
            IntStream.range(0, streams).forEach(stream -> feed.append(stream, 1));
            feed.flush();
            rig.note("write a record to each", Waiting.secondsSince(startNanos), "s");
            startNanos = System.nanoTime();
            feed.readAll();
            rig.note("read all", Waiting.secondsSince(startNanos), "s");
        }
    }

    /** The last node is no voter, so its growth is a broker's and a backup's. A voter's beyond that is metadata. */
    private void weigh(Rig rig, Testbed testbed, long[] emptyHeaps) throws IOException, InterruptedException {
        List<NodeStatus> nodes = testbed.awaitHealthy().nodes();
        long[] heaps = testbed.liveHeapBytes();
        int last = heaps.length - 1;
        double perLane =
                (double) (heaps[last] - emptyHeaps[last]) / nodes.get(last).lanes();
        double metadata = IntStream.range(0, last)
                .mapToDouble(id ->
                        heaps[id] - emptyHeaps[id] - perLane * nodes.get(id).lanes())
                .max()
                .orElseThrow();
        rig.atMost("heap per stream on its broker", Math.rint(perLane), "B", 1024);
        rig.atMost("heap per stream on a coordinator", Math.rint(metadata / streams), "B", 512);
    }

    private void recover(Rig rig, Testbed testbed) throws IOException, InterruptedException {
        testbed.terminate(testbed.nodes());
        long startNanos = System.nanoTime();
        testbed.restart(testbed.nodes());
        testbed.awaitHealthy();
        try (Producer producer = testbed.braid().producer().build()) {
            probe(producer);
            rig.atMost("restart until streams take writes", Waiting.secondsSince(startNanos), "s", 60);
            BraidNode victim = testbed.nodes().get(testbed.nodes().size() - 1);
            testbed.awaitStatus(
                    victim + " to have streams",
                    status -> Waiting.unless(
                            status.nodes().get(victim.id()).lanes() >= streams / 8,
                            "It has less than half its share."));
            probe(producer);
            startNanos = System.nanoTime();
            testbed.kill(List.of(victim));
            probe(producer);
            rig.atMost("kill -9 until streams take writes", Waiting.secondsSince(startNanos), "s", 10);
        }
    }

    /** Writes to the same random streams each time. They are enough to reach every log. */
    private void probe(Producer producer) {
        new SplittableRandom(1)
                .ints(PROBED_STREAMS, 0, streams)
                .forEach(stream -> producer.send(PREFIX + stream, new byte[RECORD_BYTES]));
        producer.flush();
    }
}
