package io.braid.internal.protocol.message;

import java.util.List;

/**
 * A log has something of these transactions. The coordinator keeps the decision on each that is open until the log has
 * {@link ConfirmDecisions confirmed} it. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 */
public record EnlistLog(int logId, int epoch, List<TransactionId> transactions) implements Request<EnlistLog.Result> {
    public static final int MAX_TRANSACTIONS = 4096;

    /** One for each transaction, in their order. */
    public record Result(List<Decision> decisions) {}
}
