package io.braid.client;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to any streams. It is thread-safe. Each record is stored once however often it has to be resent, and
 * the records that one producer sends to one streamlet keep their order.
 *
 * <p>Sending copies the record into a buffer and never waits for the cluster. What can be refused at once is thrown: an
 * {@link IllegalArgumentException} for a bad stream name, streamlet or header name, and a {@link SendException} for a
 * record over the limit or a buffer that stays full. Any later failure is a {@link SendException} in the record's
 * future, and is also reported by {@link #flush} and {@link #close()}.
 */
public interface Producer extends AutoCloseable {
    /** Sends a record without a key. Such records are spread over the streamlets. */
    default CompletableFuture<Position> send(String stream, byte @Nullable [] value) {
        return send(stream, null, value);
    }

    CompletableFuture<Position> send(String stream, byte @Nullable [] key, byte @Nullable [] value);

    CompletableFuture<Position> send(String stream, OutgoingRecord record);

    /** As {@code send}, but returns empty at once, having taken nothing, when the buffer is full. */
    Optional<CompletableFuture<Position>> trySend(String stream, OutgoingRecord record);

    /** A handle that appends to one stream without allocating, and reports to {@code listener}. */
    StreamWriter writer(String stream, ChunkListener listener);

    /**
     * Sends what is buffered without lingering, and waits until every record sent before this call has its outcome.
     *
     * @throws SendException when records have failed since the last flush
     */
    void flush();

    /**
     * Flushes and releases the producer. Closing again does nothing.
     *
     * @throws SendException when any record that this producer ever took was not stored
     */
    @Override
    void close();

    /** As {@link #close()}, but fails the records that have no outcome after {@code timeout}. */
    void close(Duration timeout);

    /** Settings for a producer. A value out of range throws an {@link IllegalArgumentException}. */
    interface Builder {
        /** The default is none. */
        Builder compression(Compression compression);

        /**
         * The size of a full chunk before compression, counted as Kafka's {@code batch.size} is: 64 B to 1 MiB, by
         * default 64 KiB. A larger record gets a chunk of its own.
         */
        Builder chunkBytes(int bytes);

        /** How long a chunk that is not full may wait for more records: up to a minute, by default 1 ms. */
        Builder linger(Duration time);

        /** The memory for records that have no outcome yet: at least 1 KiB, by default 32 MiB. */
        Builder bufferBytes(long bytes);

        /** How long a record is retried before it fails: more than the linger, up to 30 minutes, by default 2. */
        Builder deliveryTimeout(Duration time);

        /** How long sending waits for room in a full buffer. The default is one minute. */
        Builder maxBlock(Duration time);

        /** Creates with {@code config} each stream that is sent to and does not exist. By default such records fail. */
        Builder createMissingStreams(StreamConfig config);

        /** Returns at once. */
        Producer build();

        /** As {@link #buildTransactional(String, Duration)}, with a time-out of one minute. */
        default TransactionalProducer buildTransactional(String transactionalId) {
            return buildTransactional(transactionalId, Duration.ofMinutes(1));
        }

        /**
         * Fences any earlier producer with this id, and aborts its open transaction, before it returns.
         *
         * @param transactionalId 1 to 255 characters, none of them a control character
         * @param transactionTimeout after which a transaction that is not prepared is aborted: 100 ms to 24 hours
         * @throws BraidException when the cluster does not answer within the delivery time-out
         */
        TransactionalProducer buildTransactional(String transactionalId, Duration transactionTimeout);
    }
}
