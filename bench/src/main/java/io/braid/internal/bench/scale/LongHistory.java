package io.braid.internal.bench.scale;

import io.braid.client.Start;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Measurement;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Heap, seeks and catch-up reads when nearly everything is on disk. */
@Command(name = "history", description = "Writes much more than memory holds; then seeks in it and reads it all.")
public final class LongHistory implements ScaleRun {
    private static final int BUSY_STREAMS = 128;
    /** The number of the stream that gets only {@link #SPARSE_RECORDS}. */
    private static final int SPARSE = BUSY_STREAMS;

    private static final int SPARSE_RECORDS = 50;
    private static final int RECORD_BYTES = 1000;
    private static final int BURST_RECORDS = 16;
    private static final int SEEKS = 1000;
    private static final Duration CALM = Duration.ofSeconds(5);
    private static final Workload TAIL = new Workload(16, Rig.STREAM, 1, 1, 16 << 10, 100, Duration.ofMillis(1), 1000);

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            converter = Bytes.class,
            description = "What is written, copies included (default: 20GB).")
    private long bytes = 20_000_000_000L;

    @Override
    public long neededBytes() {
        Rig.requireRange("--size", bytes, 100_000_000, 1_000_000_000_000L, "100MB to 1TB");
        return bytes + bytes / 4;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of("segment.memory=128MiB"), (testbed, group) -> {
            testbed.braid().admin().createStreams(Rig.names("past-", SPARSE + 1), Rig.STREAM);
            try (Feed feed = new Feed(testbed.braid(), "past-", SPARSE + 1, RECORD_BYTES)) {
                double ingestRate = ingest(rig, testbed, feed);
                seek(rig, feed, "busy streams", 0, BUSY_STREAMS);
                seek(rig, feed, "the sparse stream", SPARSE, SPARSE + 1);
                catchUp(rig, testbed, feed, ingestRate);
            }
        });
    }

    /** Returns the MB of values per second after the first tenth. */
    private double ingest(Rig rig, Testbed testbed, Feed feed) throws IOException {
        long rounds = bytes / Rig.REPLICAS / BUSY_STREAMS / BURST_RECORDS / RECORD_BYTES;
        write(feed, 0, rounds / 10, rounds);
        long[] before = testbed.liveHeapBytes();
        rig.note("on disk at first", Rig.diskBytes(testbed) / Rig.MB, "MB");
        rig.note("heap of all nodes", Arrays.stream(before).sum() / Rig.MB, "MB");
        long bytesBefore = feed.writtenBytes();
        long startNanos = System.nanoTime();
        write(feed, rounds / 10, rounds, rounds);
        double rate = (feed.writtenBytes() - bytesBefore) / Rig.MB / Waiting.secondsSince(startNanos);
        long[] after = testbed.liveHeapBytes();
        rig.note("on disk at last", Rig.diskBytes(testbed) / Rig.MB, "MB");
        double growth = IntStream.range(0, after.length)
                .mapToDouble(id -> 100.0 * (after[id] - before[id]) / before[id])
                .max()
                .orElseThrow();
        rig.atMost("growth of a node's heap", growth, "%", 20);
        rig.note("ingest", rate, "MB/s");
        return rate;
    }

    private static void write(Feed feed, long firstRound, long endRound, long rounds) {
        for (long round = firstRound; round < endRound; round++) {
            for (int stream = 0; stream < BUSY_STREAMS; stream++) {
                feed.append(stream, BURST_RECORDS);
            }
            feed.append(SPARSE, (int) ((round + 1) * SPARSE_RECORDS / rounds - feed.written(SPARSE)));
        }
        feed.flush();
    }

    private static void seek(Rig rig, Feed feed, String where, int firstStream, int endStream) {
        SplittableRandom random = new SplittableRandom(1);
        for (boolean byTime : new boolean[] {false, true}) {
            double[] millis = new double[SEEKS];
            for (int i = 0; i < SEEKS; i++) {
                int stream = random.nextInt(firstStream, endStream);
                long offset = random.nextLong(feed.written(stream));
                millis[i] =
                        feed.timeSeek(stream, byTime ? Start.time(Feed.timeOf(offset)) : Start.offset(offset), offset);
            }
            Arrays.sort(millis);
            String name = "p99 of seeks by " + (byTime ? "time" : "offset") + " in " + where;
            rig.atMost(name, millis[SEEKS * 99 / 100 - 1], "ms", 100);
        }
    }

    private static void catchUp(Rig rig, Testbed testbed, Feed feed, double ingestRate) throws InterruptedException {
        try (LoadTarget target = testbed.cluster().connect();
                Load tail = new Load(target, TAIL)) {
            tail.start();
            tail.measure(CALM.multipliedBy(2));
            double calmMillis = p99Millis(tail.measure(CALM));
            Measurement during = tail.measureDuring(feed::readAll);
            tail.finish().requireComplete();
            rig.atLeast("catch-up", feed.writtenBytes() * 1e3 / during.elapsed().toNanos(), "MB/s", ingestRate);
            rig.note("p99 of the tail alone", calmMillis, "ms");
            rig.atMost("p99 of the tail during the catch-up", p99Millis(during), "ms", 2 * calmMillis);
        }
    }

    private static double p99Millis(Measurement measurement) {
        Measurement.Latency latency = measurement.endToEnd();
        return latency == null ? measurement.elapsed().toMillis() : latency.p99Millis();
    }
}
