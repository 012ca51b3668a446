package io.braid.internal.protocol.message;

import org.jspecify.annotations.Nullable;

/**
 * A producer ends its transaction, all of whose chunks have been acknowledged unless it aborts. A repeat gets the same
 * answer. Fails with {@link ErrorCode#TRANSACTION_ABORTED} or {@link ErrorCode#PRODUCER_FENCED} when the transaction is
 * aborted and that was not asked for, and with {@link ErrorCode#TRANSACTION_COMMITTED} the other way round.
 */
public record EndTransaction(TransactionId transaction, Action action, String note)
        implements Request<EndTransaction.Result> {
    public static final int MAX_NOTE_LENGTH = 256;

    public enum Action {
        ABORT,
        COMMIT,
        PREPARE,
        /** Aborts it unless it has ended, and gives the transactional id up. */
        CLOSE
    }

    /** {@code serial} names a prepared transaction in its cluster, and is otherwise 0. */
    public record Result(long serial) {}

    /** Why {@code note} cannot be one, or null when it can. */
    public static @Nullable String noteFault(String note) {
        return ClaimTransactionalId.textFault("A transaction's note", note, MAX_NOTE_LENGTH);
    }
}
