package io.braid.internal.broker.lane;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Sequence;
import io.braid.internal.protocol.message.ProducerRow;
import java.util.Arrays;

/**
 * What a lane remembers of one producer: the sequence that comes next, and the offsets of the records that the producer
 * may still send again.
 *
 * <p>Those are kept as runs within which sequence and offset rise together, so a producer that has a lane to itself
 * needs one. Every chunk says which sequences the producer is done with, and frees the runs below them. Kafka's
 * producers do not say so. Each of their last five batches is a run, and each new epoch starts afresh.
 */
public final class ProducerState {
    private static final int MAX_RUNS = Limits.MAX_UNACKNOWLEDGED_CHUNKS_PER_LANE + 1;

    private static final int KAFKA_BATCHES = 5;

    /** The first offset of a run of sequences that the lane does not have. */
    private static final long GAP = -1;

    private long[] runs;
    private int runCount;
    private int nextSequence;
    private int epoch;
    private long lastWriteMillis;

    ProducerState() {
        runs = new long[2];
    }

    ProducerState(ProducerRow row) {
        runCount = row.runs().length / 2;
        // A copy, since a coordinator in this process hands over the very row that it keeps.
        runs = Arrays.copyOf(row.runs(), 2 * Math.max(1, runCount));
        nextSequence = row.nextSequence();
        epoch = row.epoch();
        lastWriteMillis = row.lastWriteMillis();
    }

    public int nextSequence() {
        return nextSequence;
    }

    /**
     * The offset that a sequence before the next one was given, or -1 when the producer was done with it, or it was
     * lost.
     */
    public long offsetOf(int sequence) {
        for (int run = runCount - 1; run >= 0; run--) {
            int distance = Sequence.distance(firstSequence(run), sequence);
            if (distance >= 0) {
                return firstOffset(run) == GAP ? GAP : firstOffset(run) + distance;
            }
        }
        return -1;
    }

    public int epoch() {
        return epoch;
    }

    /** The offset of a Kafka producer's batch with exactly these sequences, or -1 when it is none of the last five. */
    public long offsetOfBatch(int sequence, int records) {
        int end = nextSequence;
        for (int run = runCount - 1; run >= 0; end = firstSequence(run--)) {
            if (firstSequence(run) == sequence && Sequence.add(sequence, records) == end) {
                return firstOffset(run);
            }
        }
        return -1;
    }

    /** The offset of the producer's last record. */
    long lastOffset() {
        return offsetOf(Sequence.add(nextSequence, -1));
    }

    long lastWriteMillis() {
        return lastWriteMillis;
    }

    void record(int sequence, int records, long offset, int lowestUnacknowledged, long nowMillis) {
        if (runCount > 0 && sequence != nextSequence) {
            addRun(nextSequence, GAP);
        }
        if (runCount == 0 || offsetOf(sequence) != offset) {
            addRun(sequence, offset);
        }
        nextSequence = Sequence.add(sequence, records);
        lastWriteMillis = nowMillis;
        forgetBefore(lowestUnacknowledged);
    }

    /** Of a Kafka producer. */
    void recordBatch(int sequence, int records, long offset, int itsEpoch, long nowMillis) {
        dropRuns(itsEpoch == epoch ? Math.max(0, runCount + 1 - KAFKA_BATCHES) : runCount);
        addRun(sequence, offset);
        epoch = itsEpoch;
        nextSequence = Sequence.add(sequence, records);
        lastWriteMillis = nowMillis;
    }

    ProducerRow toRow(long laneId, long producerId) {
        return new ProducerRow(
                laneId, producerId, nextSequence, lastWriteMillis, Arrays.copyOf(runs, 2 * runCount), epoch);
    }

    private void addRun(int sequence, long offset) {
        if (2 * runCount == runs.length) {
            runs = Arrays.copyOf(runs, 2 * runs.length);
        }
        runs[2 * runCount] = sequence;
        runs[2 * runCount + 1] = offset;
        runCount++;
    }

    private void forgetBefore(int sequence) {
        int dropped = Math.max(0, runCount - MAX_RUNS);
        while (dropped + 1 < runCount && Sequence.distance(firstSequence(dropped + 1), sequence) >= 0) {
            dropped++;
        }
        dropRuns(dropped);
        int distance = Sequence.distance(firstSequence(0), sequence);
        if (distance > 0) {
            runs[0] = sequence;
            runs[1] = firstOffset(0) == GAP ? GAP : firstOffset(0) + distance;
        }
    }

    private void dropRuns(int oldest) {
        runCount -= oldest;
        System.arraycopy(runs, 2 * oldest, runs, 0, 2 * runCount);
    }

    private int firstSequence(int run) {
        return (int) runs[2 * run];
    }

    private long firstOffset(int run) {
        return runs[2 * run + 1];
    }
}
