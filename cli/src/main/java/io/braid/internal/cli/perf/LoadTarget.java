package io.braid.internal.cli.perf;

import java.nio.ByteBuffer;
import java.time.Duration;

/** A running cluster, as the load generator sees it through that system's own client. */
public interface LoadTarget extends AutoCloseable {

    /** Creates the streams and returns how many replicas each has. */
    int createStreams(Lanes lanes, Workload workload);

    Sender sender(Lanes lanes, Workload workload, Completions completions);

    /** Reads the lanes from {@code firstLane} up to, but not including, {@code endLane}, from their earliest record. */
    Receiver receiver(Lanes lanes, int firstLane, int endLane);

    /** Deletes the streams with their records. */
    void deleteStreams(Lanes lanes);

    @Override
    void close();

    /** A producer, used by one thread. */
    interface Sender extends AutoCloseable {
        /** The value fills its backing array, which the caller reuses once this returns. */
        void send(int lane, ByteBuffer value);

        /** Returns when every record has completed. */
        @Override
        void close();
    }

    /** Told about each record once, on any thread. A lane's acknowledgements come in the order sent. */
    interface Completions {
        void acknowledged(int lane, int records);

        void failed(int lane, int records, Throwable cause);
    }

    /** A consumer, used by one thread. */
    interface Receiver extends AutoCloseable {
        void poll(Duration timeout, Arrivals arrivals);

        @Override
        void close();
    }

    /** Told about each record read, on the polling thread. */
    interface Arrivals {
        /** The value lies between the buffer's position and limit, and only until this returns. */
        void arrived(int lane, ByteBuffer value);
    }
}
