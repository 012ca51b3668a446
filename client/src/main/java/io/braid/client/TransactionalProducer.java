package io.braid.client;

import java.time.Duration;
import java.util.Collection;

/**
 * A producer whose records, to any streams, become visible all together or not at all. It sends only between
 * {@link #begin} and the end of that transaction, and throws an {@link IllegalStateException} otherwise. Any threads
 * may send, but one at a time begins and ends transactions.
 *
 * <p>When {@link #commit}, {@link #prepare} or {@link #abort} throws, its {@link BraidException#reason} tells what to
 * do:
 *
 * <ul>
 *   <li>{@code TRANSACTION_ABORTED}: nothing of it is visible. Begin another.
 *   <li>{@code FENCED}: nothing of it is visible, and a newer producer has the id. Close this one.
 *   <li>{@code TRANSACTION_COMMITTED}: an earlier call, whose outcome was not known, has committed it. Begin another.
 *   <li>Any other, {@code INTERRUPTED} too: the outcome is not known, and the transaction is still this producer's.
 *       Call again.
 * </ul>
 */
public interface TransactionalProducer extends Producer {
    /** Starts a transaction, without waiting. Its time-out counts from when a broker has its first record. */
    void begin();

    /**
     * Commits all that the member's polls have returned, if the transaction commits. The member must be of the same
     * {@link Braid}, and commit {@link ConsumerGroupMember.Builder#manualCommit manually}. Call it on its thread.
     *
     * <p>If this throws, the transaction cannot commit. After any abort, {@link ConsumerGroupMember#rewind rewind}.
     */
    void includePositions(ConsumerGroupMember member);

    /**
     * Makes these the committed positions of a consumer group that has no members, if the transaction commits.
     *
     * @param positions where each lane is to be read next
     */
    void includePositions(String consumerGroup, Collection<Position> positions);

    /**
     * Flushes, and commits. If any record of the transaction has failed with a {@link SendException}, be it thrown by
     * {@code send} or reported later, it aborts instead and throws.
     */
    void commit();

    /** As {@link #prepare(String)}, with an empty note. */
    default TransactionToken prepare() {
        return prepare("");
    }

    /**
     * Flushes, and hands the decision to whoever has the token: see {@link Admin#commitTransaction}. A prepared
     * transaction never times out, and outlives this producer and its fencing. The producer may begin the next at once.
     *
     * @param note up to 256 characters, which {@link Admin#listTransactions} shows
     */
    TransactionToken prepare(String note);

    /** Aborts, and fails the records that have no outcome yet. Without a transaction it does nothing. */
    void abort();

    /** Aborts the transaction that is open, if any, and releases the producer. Prepared ones stay. */
    @Override
    void close();

    /** As {@link #close()}, but leaves the transaction to its time-out when no answer has come in this time. */
    @Override
    void close(Duration timeout);
}
