package io.braid.internal.protocol.message;

import org.jspecify.annotations.Nullable;

/** What has become of a transaction. */
public record Decision(TransactionId transaction, Outcome outcome) {
    public enum Outcome {
        UNDECIDED,
        COMMITTED,
        ABORTED,
        TIMED_OUT,
        /** Aborted, because its producer was fenced. */
        FENCED,
        /** It is over, and every log that it had enlisted has the decision. So what a log still has open is no part. */
        FORGOTTEN
    }

    /** What to tell a producer that goes on with the transaction, or null when it is not aborted. */
    public @Nullable Failure refusal() {
        return switch (outcome) {
            case UNDECIDED, COMMITTED -> null;
            case ABORTED, FORGOTTEN -> ErrorCode.TRANSACTION_ABORTED.because("The transaction is over.");
            case TIMED_OUT ->
                ErrorCode.TRANSACTION_ABORTED.because(
                        "The transaction was aborted by its time-out. Commit sooner, or raise the time-out.");
            case FENCED ->
                ErrorCode.PRODUCER_FENCED.because("This producer has lost its transactional id: to a newer producer, to"
                        + " an abort by prefix, or by a week without a transaction.");
        };
    }
}
