package io.braid.internal.cli.perf;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One producer's unacknowledged records. In round <i>n</i> the producer sends each lane its record <i>n</i>, so one
 * counter per lane says which records a completion stands for, and nothing is kept per record but the sampled times.
 */
final class SendWindow implements LoadTarget.Completions {
    private static final int NOT_WAITING = -1;

    private final Meters meters;
    private final int windowRecords;
    private final int strideMask;
    private final int strideShift;
    private final int slotsPerLane;
    private final long[] stampsNanos;
    private final AtomicLongArray completed;
    private final AtomicLongArray failed;

    private volatile @Nullable Thread waiter;
    private volatile int awaitedLane = NOT_WAITING;
    private volatile long awaitedCount;

    SendWindow(Workload workload, Meters meters) {
        this.meters = meters;
        windowRecords = workload.windowRecords();
        strideMask = workload.samplingStride() - 1;
        strideShift = Integer.numberOfTrailingZeros(workload.samplingStride());
        slotsPerLane = (windowRecords >> strideShift) + 1;
        stampsNanos = new long[workload.lanes() * slotsPerLane];
        completed = new AtomicLongArray(workload.lanes());
        failed = new AtomicLongArray(workload.lanes());
    }

    /** Waits while the lane is full, and then until a quarter is free, so that the producer wakes seldom. */
    void awaitRoom(int lane, long round) {
        if (round - completed.get(lane) >= windowRecords) {
            awaitCompleted(lane, round + 1 - windowRecords + windowRecords / 4);
        }
    }

    /** Only the producer's thread waits. Its client completes every record in the end, if only with a time-out. */
    void awaitCompleted(int lane, long count) {
        waiter = Thread.currentThread();
        awaitedCount = count;
        awaitedLane = lane;
        while (completed.get(lane) < count) {
            LockSupport.park(this);
        }
        awaitedLane = NOT_WAITING;
    }

    /** The samples move across the lanes from round to round. */
    boolean isSampled(int lane, long round) {
        return ((round + lane) & strideMask) == 0;
    }

    /** The hand-over of the record to the client publishes the stamp to the completing thread. */
    void stamp(int lane, long round, long stampNanos) {
        stampsNanos[slot(lane, round)] = stampNanos;
    }

    long acknowledgedRecords(int lane) {
        return completed.get(lane) - failed.get(lane);
    }

    long failedRecords(int lane) {
        return failed.get(lane);
    }

    @Override
    public void acknowledged(int lane, int records) {
        long first = completed.get(lane);
        long firstSampled = first + (-(first + lane) & strideMask);
        for (long round = firstSampled; round < first + records; round += strideMask + 1L) {
            // Round 0 opens the connections and is not timed.
            if (round > 0) {
                meters.ackLatency.recordValue(System.nanoTime() - stampsNanos[slot(lane, round)]);
            }
        }
        meters.acknowledged.add(records);
        complete(lane, records);
    }

    @Override
    public void failed(int lane, int records, Throwable cause) {
        meters.firstFailure.compareAndSet(null, cause);
        meters.failed.add(records);
        failed.addAndGet(lane, records);
        complete(lane, records);
    }

    private void complete(int lane, int records) {
        long count = completed.addAndGet(lane, records);
        if (lane == awaitedLane && count >= awaitedCount) {
            LockSupport.unpark(waiter);
        }
    }

    private int slot(int lane, long round) {
        return lane * slotsPerLane + (int) (((round + lane) >> strideShift) % slotsPerLane);
    }
}
