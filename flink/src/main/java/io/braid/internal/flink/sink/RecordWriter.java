package io.braid.internal.flink.sink;

import io.braid.client.Braid;
import io.braid.client.OutgoingRecord;
import io.braid.client.SendException;
import io.braid.client.TransactionToken;
import io.braid.flink.BraidSerializationSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A subtask's writer. It blocks while the producer's buffer is full, which is the job's back-pressure.
 *
 * @param <T> the elements
 */
public final class RecordWriter<T>
        implements StatefulSinkWriter<T, Attempt>, CommittingSinkWriter<T, TransactionToken> {
    private static final Logger LOG = LoggerFactory.getLogger(RecordWriter.class);

    /** Well below the time after which Flink gives up on a cancelled task, and ends its process. */
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    private final BraidSerializationSchema<T> schema;
    private final Braid braid;
    private final Delivery delivery;
    private final Outcomes outcomes;

    private RecordWriter(BraidSerializationSchema<T> schema, Braid braid, Delivery delivery, Outcomes outcomes) {
        this.schema = schema;
        this.braid = braid;
        this.delivery = delivery;
        this.outcomes = outcomes;
    }

    public static <T> RecordWriter<T> open(
            WriterInitContext context,
            SinkSettings settings,
            BraidSerializationSchema<T> schema,
            Collection<Attempt> restored)
            throws IOException {
        try {
            schema.open(context.asSerializationSchemaInitializationContext());
        } catch (Exception e) {
            throw new IOException("The sink's serializer did not open.", e);
        }
        TransactionalIds ids = settings.ids();
        restored.stream()
                .map(Attempt::ids)
                .filter(old -> !old.equals(ids))
                .distinct()
                .forEach(RecordWriter::warnOfOldPrefix);
        Outcomes outcomes = new Outcomes(context.metricGroup(), context.getMailboxExecutor());
        Braid braid = settings.connect();
        try {
            Delivery delivery = ids == null
                    ? new PlainDelivery(
                            settings.producer(braid).build(), settings.guarantee() != DeliveryGuarantee.NONE)
                    : new Takeover(braid, settings, ids, context, restored).run();
            return new RecordWriter<>(schema, braid, delivery, outcomes);
        } catch (RuntimeException e) {
            // The client is closed, and what that throws is only added to the cause.
            try (braid) {
                throw e;
            }
        }
    }

    @Override
    public void write(T element, Context context) throws IOException {
        outcomes.check();
        String stream = schema.stream(element);
        OutgoingRecord record = schema.serialize(element, context.timestamp());
        try {
            outcomes.onSent(record, delivery.producer().send(stream, record));
        } catch (SendException | IllegalArgumentException e) {
            outcomes.onRefused();
            throw e;
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
        try {
            delivery.flush(endOfInput);
        } catch (SendException e) {
            outcomes.check();
            throw e;
        }
        outcomes.check();
    }

    @Override
    public Collection<TransactionToken> prepareCommit() {
        return delivery.prepare();
    }

    @Override
    public List<Attempt> snapshotState(long checkpointId) {
        return delivery.snapshot(checkpointId);
    }

    @Override
    public void close() {
        try (braid) {
            delivery.close(CLOSE_TIMEOUT);
        } catch (SendException e) {
            LOG.info("Records after the last checkpoint were not stored. {}", e.getMessage());
        }
    }

    /** The old ids are left alone, since the job that took the savepoint may still be running with them. */
    private static void warnOfOldPrefix(TransactionalIds old) {
        LOG.warn(
                "The sink no longer uses the transactional id prefix {}. If no other job does, abort what"
                        + " `braid transaction list {}` still shows once this one runs: it holds readers back.",
                old.prefix(),
                old.stem());
    }
}
