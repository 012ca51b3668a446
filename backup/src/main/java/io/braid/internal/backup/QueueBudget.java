package io.braid.internal.backup;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bounds the bytes that all cores together have queued for one kind of loop. */
final class QueueBudget {
    static final long BYTES = 256 << 20;

    /** What a request costs beyond its bytes, so that their number is bounded too. */
    static final int REQUEST_BYTES = 512;

    private final AtomicLong queuedBytes = new AtomicLong();
    private final String work;

    QueueBudget(String work) {
        this.work = work;
    }

    /** Says why a request must be refused, or returns null and expects {@link #giveBack}. */
    @Nullable
    Failure take(long bytes) {
        if (queuedBytes.addAndGet(bytes + REQUEST_BYTES) <= BYTES) {
            return null;
        }
        giveBack(bytes);
        return ErrorCode.UNAVAILABLE.because(
                "The backup's disk is behind: " + Units.formatBytes(BYTES) + " of " + work + " are waiting for it.");
    }

    void giveBack(long bytes) {
        queuedBytes.addAndGet(-bytes - REQUEST_BYTES);
    }

    long queuedBytes() {
        return queuedBytes.get();
    }
}
