package io.braid.internal.protocol.message;

import java.util.List;

/** Lists a page of the undecided transactions after {@code after} whose transactional ids start with {@code prefix}. */
public record ListTransactions(String prefix, TransactionId after) implements Request<ListTransactions.Result> {
    public record Result(List<Listed> transactions, boolean more) {}

    /** {@code serial} is 0 until it is prepared. */
    public record Listed(TransactionId transaction, String transactionalId, long ageMillis, long serial, String note) {}
}
