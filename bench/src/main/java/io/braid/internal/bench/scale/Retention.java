package io.braid.internal.bench.scale;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.StreamConfig;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whether disk comes back: from under a stream that is kept for ever, and after it has run out. */
@Command(name = "retention", description = "Keeps one slow stream among busy ones that expire; then fills the disks.")
public final class Retention implements ScaleRun {
    private static final int BUSY_STREAMS = 500;
    private static final int RECORD_BYTES = 1000;
    private static final int BURST_RECORDS = 8;
    private static final int BURSTS_PER_SLOW_RECORD = 100;
    private static final int PERIODS = 3;
    private static final long SEGMENT_BYTES = 8 << 20;
    private static final List<String> SETTINGS =
            List.of("virtual-segment.size=" + SEGMENT_BYTES, "checkpoint.interval=" + SEGMENT_BYTES, "virtual-logs=1");

    /** For each copy of each log: the open segment, those since the checkpoint, and one that is being rewritten. */
    private static final long FIXED_BYTES = Cluster.BROKERS * Rig.REPLICAS * 3 * SEGMENT_BYTES;

    private static final long DISK_LIMIT_BYTES = 256 << 20;

    @Option(
            names = "--retention",
            paramLabel = "TIME",
            description = "Of the busy streams. They are written for three times as long (default: 1m).")
    private Duration retention = Duration.ofMinutes(1);

    @Option(
            names = "--rate",
            paramLabel = "SIZE",
            converter = Bytes.class,
            description = "Values written per second (default: 10MB).")
    private long bytesPerSecond = 10_000_000;

    @Override
    public long neededBytes() {
        Rig.requireRange("--retention", retention.toSeconds(), 1, 3600, "1s to 1h");
        Rig.requireRange("--rate", bytesPerSecond, 1_000_000, 1_000_000_000, "1MB to 1GB");
        return Math.max(PERIODS * liveBytes(), Cluster.BROKERS * DISK_LIMIT_BYTES);
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", SETTINGS, (testbed, group) -> expire(rig, testbed));
        List<String> small = new ArrayList<>(SETTINGS);
        small.add("disk.limit=" + DISK_LIMIT_BYTES);
        rig.onCluster("full", small, (testbed, group) -> fillAndFree(rig, testbed));
    }

    private long liveBytes() {
        return bytesPerSecond * retention.toSeconds() * Rig.REPLICAS;
    }

    private void expire(Rig rig, Testbed testbed) throws IOException, InterruptedException {
        Braid braid = testbed.braid();
        StreamConfig config = Rig.STREAM.withRetention(retention);
        braid.admin().createStreams(Rig.names("busy-", BUSY_STREAMS), config);
        // Made with the same retention, it shares the busy streams' logs, and it stays there when that is taken away.
        braid.admin().createStream("slow-0", config);
        braid.admin().alterStream("slow-0", StreamConfig::withoutRetention);
        try (Feed busy = new Feed(braid, "busy-", BUSY_STREAMS, RECORD_BYTES);
                Feed slow = new Feed(braid, "slow-", 1, RECORD_BYTES)) {
            long burstsPerPeriod = bytesPerSecond * retention.toSeconds() / BURST_RECORDS / RECORD_BYTES;
            long peakBytes = 0;
            long startNanos = System.nanoTime();
            for (long burst = 0; burst < PERIODS * burstsPerPeriod; burst++) {
                LockSupport.parkNanos(startNanos + burst * (retention.toNanos() / burstsPerPeriod) - System.nanoTime());
                busy.append((int) (burst % BUSY_STREAMS), BURST_RECORDS);
                slow.append(0, burst % BURSTS_PER_SLOW_RECORD == 0 ? 1 : 0);
                if (burst % (1 + burstsPerPeriod / 100) == 0 && burst >= (PERIODS - 1) * burstsPerPeriod) {
                    peakBytes = Math.max(peakBytes, Rig.diskBytes(testbed));
                }
            }
            busy.flush();
            double rate = busy.writtenBytes() / Rig.MB / Waiting.secondsSince(startNanos);
            double live = rate * retention.toSeconds() * Rig.REPLICAS + slow.writtenBytes() * Rig.REPLICAS / Rig.MB;
            rig.note("written, copies included", busy.writtenBytes() * Rig.REPLICAS / Rig.MB, "MB");
            rig.note("live values, copies included", live, "MB");
            rig.note("fixed allowance", FIXED_BYTES / Rig.MB, "MB");
            rig.atMost("most on disk in the last period", peakBytes / Rig.MB, "MB", 2 * live + FIXED_BYTES / Rig.MB);
            slow.flush();
            slow.readAll();
            rig.note("records of the slow stream, all read back", (double) slow.written(0), "");
        }
        testbed.awaitHealthy();
    }

    private static void fillAndFree(Rig rig, Testbed testbed) throws IOException, InterruptedException {
        Braid braid = testbed.braid();
        List<String> hogs = Rig.names("hog-", 16);
        braid.admin().createStreams(hogs, Rig.STREAM);
        braid.admin().createStreams(Rig.names("kept-", 16), Rig.STREAM);
        try (Feed kept = new Feed(braid, "kept-", 16, RECORD_BYTES)) {
            IntStream.range(0, 16).forEach(stream -> kept.append(stream, 1));
            kept.flush();
            fill(braid, hogs);
            long fullBytes = Rig.diskBytes(testbed);
            long fullest = testbed.nodes().stream()
                    .mapToLong(BraidNode::replicaBytes)
                    .max()
                    .orElseThrow();
            rig.atMost("fullest node when writes were refused", fullest / Rig.MB, "MB", DISK_LIMIT_BYTES / Rig.MB);
            long startNanos = System.nanoTime();
            braid.admin().deleteStreams(hogs);
            IntStream.range(0, 16).forEach(stream -> kept.append(stream, 1));
            kept.flush();
            rig.note("delete until streams take writes", Waiting.secondsSince(startNanos), "s");
            testbed.awaitNone(
                    "the disks to empty",
                    () -> Waiting.unless(
                            Rig.diskBytes(testbed) < fullBytes / 2, "They have more than half of what they had."));
            testbed.awaitHealthy();
            rig.note("delete until healthy and half empty", Waiting.secondsSince(startNanos), "s");
            kept.readAll();
        }
    }

    private static void fill(Braid braid, List<String> hogs) throws IOException {
        byte[] value = new byte[256 << 10];
        try (Producer producer =
                braid.producer().deliveryTimeout(Duration.ofSeconds(8)).build()) {
            for (long sent = 0; sent < Cluster.BROKERS * DISK_LIMIT_BYTES; sent += (long) hogs.size() * value.length) {
                hogs.forEach(hog -> producer.send(hog, value));
                producer.flush();
            }
        } catch (SendException refusal) {
            if (refusal.reason() == BraidException.Reason.DISK_FULL) {
                return;
            }
            throw refusal;
        }
        throw new IOException("The cluster took more than its disks may hold.");
    }
}
