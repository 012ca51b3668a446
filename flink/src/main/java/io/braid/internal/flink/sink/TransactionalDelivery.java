package io.braid.internal.flink.sink;

import io.braid.client.Producer;
import io.braid.client.TransactionToken;
import io.braid.client.TransactionalProducer;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.JobID;

/** Exactly-once: the records between two checkpoints are a transaction. Without records there is none. */
final class TransactionalDelivery implements Delivery {
    private final TransactionalProducer producer;
    private final JobID job;
    private final Attempt attempt;
    private long lastCheckpointId;
    private boolean begun;

    TransactionalDelivery(TransactionalProducer producer, JobID job, Attempt attempt, long restoredCheckpointId) {
        this.producer = producer;
        this.job = job;
        this.attempt = attempt;
        this.lastCheckpointId = restoredCheckpointId;
    }

    @Override
    public Producer producer() {
        if (!begun) {
            producer.begin();
            begun = true;
        }
        return producer;
    }

    @Override
    public void flush(boolean endOfInput) {
        producer.flush();
    }

    @Override
    public List<TransactionToken> prepare() {
        if (!begun) {
            return List.of();
        }
        TransactionToken token = producer.prepare(new Note(job, attempt.id(), lastCheckpointId + 1).text());
        begun = false;
        return List.of(token);
    }

    @Override
    public List<Attempt> snapshot(long checkpointId) {
        lastCheckpointId = checkpointId;
        return List.of(attempt);
    }

    @Override
    public void close(Duration timeout) {
        producer.close(timeout);
    }
}
