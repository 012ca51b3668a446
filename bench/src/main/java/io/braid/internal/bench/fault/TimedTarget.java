package io.braid.internal.bench.fault;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Passes one producer's load on to a cluster, and times each record from its send to its outcome. */
public final class TimedTarget implements LoadTarget {
    private final LoadTarget target;
    private final List<ArrayDeque<Long>> pendingNanosByLane = new ArrayList<>();
    private long completed;
    private long longestWaitNanos;

    public TimedTarget(LoadTarget target) {
        this.target = target;
    }

    synchronized long completedRecords() {
        return completed;
    }

    /** Waits for the records sent so far, and returns the longest wait since the last call. */
    public double takeLongestWaitSeconds() throws IOException, InterruptedException {
        long nowNanos = System.nanoTime();
        Waiting.until("acknowledgements", () -> {
            long lanes = lanesWaitingSince(nowNanos);
            return Waiting.unless(lanes == 0, lanes + " streams have not answered.");
        });
        synchronized (this) {
            long millis = TimeUnit.NANOSECONDS.toMillis(longestWaitNanos);
            longestWaitNanos = 0;
            return millis / 1e3;
        }
    }

    @Override
    public int createStreams(Lanes lanes, Workload workload) {
        return target.createStreams(lanes, workload);
    }

    @Override
    public Sender sender(Lanes lanes, Workload workload, Completions completions) {
        Sender sender = target.sender(lanes, workload, new Completions() {
            @Override
            public void acknowledged(int lane, int records) {
                complete(lane, records);
                completions.acknowledged(lane, records);
            }

            @Override
            public void failed(int lane, int records, Throwable cause) {
                complete(lane, records);
                completions.failed(lane, records, cause);
            }
        });
        return new Sender() {
            @Override
            public void send(int lane, ByteBuffer value) {
                begin(lane);
                sender.send(lane, value);
            }

            @Override
            public void close() {
                sender.close();
            }
        };
    }

    @Override
    public Receiver receiver(Lanes lanes, int firstLane, int endLane) {
        return target.receiver(lanes, firstLane, endLane);
    }

    @Override
    public void deleteStreams(Lanes lanes) {
        target.deleteStreams(lanes);
    }

    @Override
    public void close() {
        target.close();
    }

    private synchronized void begin(int lane) {
        while (pendingNanosByLane.size() <= lane) {
            pendingNanosByLane.add(new ArrayDeque<>());
        }
        pendingNanosByLane.get(lane).add(System.nanoTime());
    }

    private synchronized void complete(int lane, int records) {
        long nowNanos = System.nanoTime();
        completed += records;
        for (int i = 0; i < records; i++) {
            longestWaitNanos = Math.max(
                    longestWaitNanos, nowNanos - pendingNanosByLane.get(lane).remove());
        }
    }

    private synchronized long lanesWaitingSince(long nanos) {
        return pendingNanosByLane.stream()
                .filter(pending -> !pending.isEmpty() && pending.element() - nanos < 0)
                .count();
    }
}
