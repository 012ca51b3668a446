package io.braid.client;

import java.time.Duration;
import java.util.Optional;

/** A transaction that is neither committed nor aborted, and so holds readers back. */
public interface TransactionInfo {
    String transactionalId();

    /** The time since its first record. */
    Duration age();

    /** Present once it is prepared. */
    Optional<TransactionToken> token();

    /** What was given to {@link TransactionalProducer#prepare(String)}, or empty. */
    String note();
}
