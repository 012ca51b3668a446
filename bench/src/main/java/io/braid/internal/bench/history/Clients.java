package io.braid.internal.bench.history;

import java.time.Duration;
import java.util.function.Consumer;

/** The producers and consumers of a {@link Traffic}. Lanes go by their numbers in it. */
interface Clients {
    /** Longer than a run waits for a cluster to heal, so that the cluster's problems are reported first. */
    Duration TIMEOUT = Duration.ofMinutes(4);

    Duration POLL = Duration.ofMillis(200);

    interface Receipt {
        void acknowledged(int lane, long offset);
    }

    interface Writer {
        void send(int lane, byte[] value, Receipt receipt, Consumer<Throwable> onFailure);
    }

    interface Reader extends AutoCloseable {
        void poll(History.Reading reading);

        /** Whether it has come to where the lanes ended when it began. One that follows them never has. */
        boolean isAtEnd();

        @Override
        default void close() {}
    }

    Writer newWriter();

    /** Of every lane, from its start. It is used on the thread that asks for it. */
    Reader newReader(String name, boolean follows);

    /** Ends all at once, whatever they have pending. */
    void close();
}
