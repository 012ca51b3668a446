package io.braid.internal.flink.sink;

import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.jspecify.annotations.Nullable;

/** Brings records' outcomes from the client's I/O thread to the task's, and keeps Flink's standard metrics. */
final class Outcomes {
    private final MailboxExecutor mailbox;
    private final Counter records;
    private final Counter bytes;
    private final Counter errors;
    private final BiConsumer<@Nullable Position, @Nullable Throwable> listener = this::onOutcome;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final AtomicLong uncountedErrors = new AtomicLong();

    /** One record at a time is timed, which spares the others the clock. */
    private volatile boolean timing;

    private volatile long sendMillis;

    Outcomes(SinkWriterMetricGroup metrics, MailboxExecutor mailbox) {
        this.mailbox = mailbox;
        this.records = metrics.getNumRecordsSendCounter();
        this.bytes = metrics.getNumBytesSendCounter();
        this.errors = metrics.getNumRecordsSendErrorsCounter();
        metrics.setCurrentSendTimeGauge(() -> sendMillis);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The listener is what hears of a failure.
    void onSent(OutgoingRecord record, CompletableFuture<Position> outcome) {
        records.inc();
        bytes.inc(sizeOf(record));
        if (timing) {
            outcome.whenComplete(listener);
            return;
        }
        timing = true;
        long startNanos = System.nanoTime();
        outcome.whenComplete((position, thrown) -> {
            sendMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
            timing = false;
            onOutcome(position, thrown);
        });
    }

    void onRefused() {
        errors.inc();
    }

    /** Throws once any record has failed. */
    void check() throws IOException {
        Throwable first = failure.get();
        if (first != null) {
            errors.inc(uncountedErrors.getAndSet(0));
            throw new IOException("Braid did not store a record. " + first.getMessage(), first);
        }
    }

    private void onOutcome(@Nullable Position unused, @Nullable Throwable thrown) {
        if (thrown == null) {
            return;
        }
        uncountedErrors.incrementAndGet();
        if (failure.compareAndSet(null, thrown)) {
            try {
                // An idle task would otherwise not hear of it before the next checkpoint.
                mailbox.execute(this::check, "Report a record that Braid did not store");
            } catch (RejectedExecutionException expected) {
                // The task is ending, and its last flush reports the failure if that still matters.
            }
        }
    }

    private static long sizeOf(OutgoingRecord record) {
        long size = lengthOf(record.value());
        for (byte[] key : record.keys()) {
            size += key.length;
        }
        for (Header header : record.headers()) {
            size += header.name().length() + lengthOf(header.value());
        }
        return size;
    }

    private static long lengthOf(byte @Nullable [] array) {
        return array == null ? 0 : array.length;
    }
}
