package io.braid.internal.flink.sink;

import io.braid.client.Producer;
import io.braid.client.TransactionToken;
import java.time.Duration;
import java.util.List;

/** What a delivery guarantee does with a producer, in the order that a checkpoint calls for it. */
interface Delivery {
    /** The producer, ready for another record. */
    Producer producer();

    void flush(boolean endOfInput);

    /** What is to be committed once the coming checkpoint is complete. */
    List<TransactionToken> prepare();

    List<Attempt> snapshot(long checkpointId);

    /** Gives up whatever no checkpoint or end of input has covered. */
    void close(Duration timeout);
}
