package io.braid.internal.cli.perf;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One producer's thread: a record to each lane in turn, as fast as its window or its share of the rate allows. */
final class ProducerLoop {
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Workload workload;
    private final int index;
    private final SendWindow window;
    private final RecordPool pool;
    private volatile boolean stopped;

    ProducerLoop(Workload workload, int index, SendWindow window) {
        this.workload = workload;
        this.index = index;
        this.window = window;
        pool = new RecordPool(workload.recordBytes(), index);
    }

    /** Counts {@code connected} down once every lane has answered a first record, or the attempt has failed. */
    void run(LoadTarget target, Lanes lanes, CountDownLatch connected) {
        boolean counted = false;
        try (LoadTarget.Sender sender = target.sender(lanes, workload, window)) {
            sendFirstRound(sender);
            connected.countDown();
            counted = true;
            sendUntilStopped(sender);
        } finally {
            if (!counted) {
                connected.countDown();
            }
        }
    }

    void stop() {
        stopped = true;
    }

    private void sendFirstRound(LoadTarget.Sender sender) {
        for (int lane = 0; lane < workload.lanes(); lane++) {
            sender.send(lane, pool.next(RecordPool.UNTIMED));
        }
        for (int lane = 0; lane < workload.lanes(); lane++) {
            window.awaitCompleted(lane, 1);
        }
    }

    private void sendUntilStopped(LoadTarget.Sender sender) {
        int lanes = workload.lanes();
        long startNanos = System.nanoTime();
        for (long round = 1; !stopped; round++) {
            sendRound(sender, round, lanes, startNanos);
        }
    }

    private void sendRound(LoadTarget.Sender sender, long round, int lanes, long startNanos) {
        boolean paced = workload.recordsPerSecond() != Workload.FULL_RATE;
        for (int lane = 0; lane < lanes && !stopped; lane++) {
            window.awaitRoom(lane, round);
            long stampNanos = RecordPool.UNTIMED;
            if (window.isSampled(lane, round)) {
                stampNanos = paced ? awaitTurn(startNanos, (round - 1) * lanes + lane) : System.nanoTime();
                window.stamp(lane, round, stampNanos);
            }
            sender.send(lane, pool.next(stampNanos));
        }
    }

    /** Returns when the record was due, however late it is by now, so that a stall counts against the latency. */
    private long awaitTurn(long startNanos, long sequence) {
        double turn = (double) sequence * workload.producers() + index;
        long dueNanos = startNanos + (long) (turn * 1e9 / workload.recordsPerSecond());
        for (long nowNanos = System.nanoTime(); nowNanos - dueNanos < 0; nowNanos = System.nanoTime()) {
            if (stopped) {
                return nowNanos;
            }
            LockSupport.parkNanos(Math.min(dueNanos - nowNanos, LONGEST_PAUSE_NANOS));
        }
        return dueNanos;
    }
}
