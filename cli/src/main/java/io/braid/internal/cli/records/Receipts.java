package io.braid.internal.cli.records;

import io.braid.client.ChunkListener;
import io.braid.client.SendException;
import io.braid.internal.cli.format.Words;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Counts the outcomes of a producer's records. The client's I/O thread writes, and any thread reads. */
public final class Receipts implements ChunkListener {
    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicLong inDoubt = new AtomicLong();
    private final AtomicReference<@Nullable SendException> firstFailure = new AtomicReference<>();

    @Override
    public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {
        acknowledged.addAndGet(records);
    }

    @Override
    public void onFailed(String stream, int streamlet, int records, SendException failure) {
        if (failure.mayHaveBeenStored()) {
            inDoubt.addAndGet(records);
        }
        firstFailure.compareAndSet(null, failure);
    }

    /** Counts the outcome of one record's future. */
    void onOutcome(@Nullable Throwable failure) {
        if (failure instanceof SendException refusal) {
            onFailed("", 0, 1, refusal);
        } else if (failure == null) {
            acknowledged.incrementAndGet();
        }
    }

    public void throwIfFailed() {
        SendException failure = firstFailure.get();
        if (failure != null) {
            throw failure;
        }
    }

    String summary() {
        long stored = acknowledged.get();
        String doubt =
                inDoubt.get() == 0 ? "" : ", and " + Words.count(inDoubt.get(), "other") + " may have been stored";
        return Words.count(stored, "record") + (stored == 1 ? " was" : " were") + " acknowledged" + doubt + ".";
    }
}
