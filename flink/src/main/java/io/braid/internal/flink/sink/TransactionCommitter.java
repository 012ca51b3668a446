package io.braid.internal.flink.sink;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.TransactionToken;
import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.jspecify.annotations.Nullable;

/** Commits the transactions of completed checkpoints, and again after a restore. It never skips one. */
public final class TransactionCommitter implements Committer<TransactionToken> {
    private final SinkSettings settings;

    /** Null until the first commit, which only an exactly-once sink has. */
    private @Nullable Braid braid;

    public TransactionCommitter(SinkSettings settings) {
        this.settings = settings;
    }

    @Override
    public void commit(Collection<CommitRequest<TransactionToken>> requests) {
        for (CommitRequest<TransactionToken> request : requests) {
            try {
                if (braid == null) {
                    braid = settings.connect();
                }
                braid.admin().withTimeout(settings.deliveryTimeout()).commitTransaction(request.getCommittable());
            } catch (BraidException e) {
                // This one fails the job. Flink goes on after a "known reason", without the records.
                request.signalFailedWithUnknownReason(explain(e));
            }
        }
    }

    @Override
    public void close() {
        if (braid != null) {
            braid.close();
        }
    }

    private static Exception explain(BraidException failure) {
        return failure.reason() == BraidException.Reason.TRANSACTION_ABORTED
                ? new IOException(
                        "A transaction of the checkpoint was aborted, so its records are missing. That is done by"
                                + " hand, by a run from an earlier checkpoint, or by another sink with the same"
                                + " transactional id prefix. Restore an earlier checkpoint to write them again.",
                        failure)
                : failure;
    }
}
