package io.braid.internal.backup;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bounds the bytes that all cores together have queued for one kind of loop. */
final class QueueBudget {

    /** What a request costs beyond its bytes, so that their number is bounded too. */
    static final int REQUEST_BYTES = 512;

    private final AtomicLong queuedBytes = new AtomicLong();
    private final String work;
    private final long limitBytes;

    QueueBudget(String work, long limitBytes) {
        this.limitBytes = limitBytes;
        this.work = work;
    }

    /** Says why a request must be refused, or returns null and expects {@link #giveBack}. */
    @Nullable
    Failure take(long bytes) {
        if (queuedBytes.addAndGet(bytes + REQUEST_BYTES) <= limitBytes) {
            return null;
        }
        giveBack(bytes);
        return ErrorCode.UNAVAILABLE.because("The backup's disk is behind: " + Units.formatBytes(limitBytes) + " of "
                + work + " are waiting for it.");
    }

    void giveBack(long bytes) {
        queuedBytes.addAndGet(-bytes - REQUEST_BYTES);
    }

    long queuedBytes() {
        return queuedBytes.get();
    }
}
