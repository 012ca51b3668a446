package io.braid.internal.client.producer;

import static java.util.Objects.requireNonNull;

import io.braid.client.ChunkListener;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Who hears of which records of a chunk. A writer's chunk is one run, which needs no array; a future is a run too. */
final class ListenerRuns {
    private static final ChunkListener[] NO_LISTENERS = {};
    private static final int[] NO_RECORDS = {};

    private @Nullable ChunkListener[] earlierListeners = NO_LISTENERS;
    private int[] earlierFirstRecords = NO_RECORDS;
    private @Nullable ChunkListener lastListener;
    private int lastFirstRecord;
    private int count;

    @SuppressWarnings("ReferenceEquality") // Users' equals() has no say, and must not run under the lane's lock.
    void add(ChunkListener listener, int record) {
        if (listener == lastListener) {
            return;
        }
        if (count > earlierListeners.length) {
            earlierListeners = Arrays.copyOf(earlierListeners, 2 * count);
            earlierFirstRecords = Arrays.copyOf(earlierFirstRecords, 2 * count);
        }
        if (count > 0) {
            earlierListeners[count - 1] = lastListener;
            earlierFirstRecords[count - 1] = lastFirstRecord;
        }
        lastListener = listener;
        lastFirstRecord = record;
        count++;
    }

    void copy(ListenerRuns other) {
        for (int run = 0; run < other.count; run++) {
            add(other.listener(run), other.firstRecord(run));
        }
    }

    int count() {
        return count;
    }

    ChunkListener listener(int run) {
        return requireNonNull(run == count - 1 ? lastListener : earlierListeners[run]);
    }

    int firstRecord(int run) {
        return run == count - 1 ? lastFirstRecord : earlierFirstRecords[run];
    }

    void clear() {
        if (count > 1) {
            Arrays.fill(earlierListeners, 0, count - 1, null);
        }
        lastListener = null;
        count = 0;
    }
}
