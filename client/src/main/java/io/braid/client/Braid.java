package io.braid.client;

import io.braid.internal.client.BraidClient;
import java.time.Duration;

/**
 * A client of one cluster, with one I/O thread that serves all its producers and consumers. It is thread-safe.
 *
 * <p>Futures are completed, and listeners called, on that thread. Code that runs there must be quick. A call that would
 * wait there throws an {@link IllegalStateException}.
 */
public interface Braid extends AutoCloseable {
    /**
     * Connects to the cluster that has a node at one of {@code servers}, trying for three seconds.
     *
     * @param servers {@code HOST:PORT}, or several with commas between them
     * @throws BraidException when no cluster answers
     */
    static Braid connect(String servers) {
        return connect(servers, Duration.ofSeconds(3));
    }

    /** As {@link #connect(String)}, trying for {@code timeout}. */
    static Braid connect(String servers, Duration timeout) {
        return connect(servers, Security.none(), timeout);
    }

    /** As {@link #connect(String)}, with TLS or as a user. A refusal of either is thrown at once. */
    static Braid connect(String servers, Security security) {
        return connect(servers, security, Duration.ofSeconds(10));
    }

    /** As {@link #connect(String, Security)}, trying for {@code timeout} instead of ten seconds. */
    static Braid connect(String servers, Security security, Duration timeout) {
        return BraidClient.connect(servers, security.settings().load(), timeout);
    }

    Admin admin();

    Producer.Builder producer();

    Consumer.Builder consumer();

    /**
     * Closes the producers and consumers that are still open, and ends the I/O thread.
     *
     * @throws SendException when one of those producers has not stored everything
     */
    @Override
    void close();
}
