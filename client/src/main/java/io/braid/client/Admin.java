package io.braid.client;

import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * Manages streams and inspects the cluster. It is thread-safe. Each call retries until it has an answer, and throws a
 * {@link BraidException} when it is refused or its time-out has passed.
 */
public interface Admin {
    /** An admin that gives each request {@code timeout} instead of 30 seconds. */
    Admin withTimeout(Duration timeout);

    default StreamInfo createStream(String name) {
        return createStream(name, StreamConfig.defaults());
    }

    default StreamInfo createStream(String name, StreamConfig config) {
        return createStreams(List.of(name), config).get(0);
    }

    /** Creates all of up to 10,000 streams, or none. */
    List<StreamInfo> createStreams(Collection<String> names, StreamConfig config);

    default void deleteStream(String name) {
        deleteStreams(List.of(name));
    }

    /** Deletes all of up to 10,000 streams with their records, or none. */
    void deleteStreams(Collection<String> names);

    StreamInfo describeStream(String name);

    /** Where a consumer that began at {@code start} would read each of the stream's lanes. */
    List<Position> findPositions(String stream, Start start);

    /** Every stream, in order of name. */
    default List<StreamInfo> listStreams() {
        return listStreams("");
    }

    /** The streams whose names begin with {@code prefix}, in order of name. */
    List<StreamInfo> listStreams(String prefix);

    ClusterStatus clusterStatus();

    /** What {@link #acceptLosses} would give up now, in a sentence for each virtual log. It changes nothing. */
    List<String> previewLosses();

    /**
     * Gives up for good the records that no node that is up can supply, so that their logs can go on, and returns a
     * sentence for each such log. It is not retried: after a failure, {@link #previewLosses} shows what is left.
     */
    List<String> acceptLosses();
}
