package io.braid.internal.flink.sink;

import io.braid.client.Producer;
import io.braid.client.TransactionToken;
import java.time.Duration;
import java.util.List;

/** At-least-once when checkpoints wait for the records before them, and no guarantee when they do not. */
final class PlainDelivery implements Delivery {
    private final Producer producer;
    private final boolean checkpointsWait;

    PlainDelivery(Producer producer, boolean checkpointsWait) {
        this.producer = producer;
        this.checkpointsWait = checkpointsWait;
    }

    @Override
    public Producer producer() {
        return producer;
    }

    @Override
    public void flush(boolean endOfInput) {
        if (checkpointsWait || endOfInput) {
            producer.flush();
        }
    }

    @Override
    public List<TransactionToken> prepare() {
        return List.of();
    }

    @Override
    public List<Attempt> snapshot(long checkpointId) {
        return List.of();
    }

    @Override
    public void close(Duration timeout) {
        producer.close(timeout);
    }
}
