package io.braid.client;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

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

    /**
     * Applies {@code change} to the stream's config, as in {@code config -> config.withStreamlets(8)}. It may change
     * the retention, and add streamlets where each has one lane; keys then hash to other streamlets than before.
     * Brokers, producers and consumers follow a moment later.
     *
     * @throws IllegalArgumentException when it changes anything else
     */
    StreamInfo alterStream(String name, UnaryOperator<StreamConfig> change);

    /** Ends a stream for good, and returns each lane's final end once no broker takes records. Safe to repeat. */
    List<Position> sealStream(String name);

    /** Deletes the records before the place where {@code start} lies in each lane, and returns the lanes' starts. */
    List<Position> trimStream(String name, Start start);

    /**
     * Deletes the records before these positions, at most one in each lane, and returns the lanes' starts in that
     * order. A position before a lane's start changes nothing, and one past its end is refused. After a failure, some
     * of the lanes may have been trimmed.
     */
    List<Position> trimLanes(Collection<Position> positions);

    /** What any number of streams hold, by name and in the order given. A name that is no stream is left out. */
    Map<String, StreamUsage> usage(Collection<String> names);

    /** The groups of a lane that have records, oldest first. */
    List<GroupInfo> listGroups(StreamLane lane);

    /** The groups of a streamlet that have records, lane after lane. */
    List<GroupInfo> listGroups(String stream, int streamlet);

    /** Where a consumer that began at {@code start} would read each of the stream's lanes. */
    List<Position> findPositions(String stream, Start start);

    /** Every stream, in order of name. */
    default List<StreamInfo> listStreams() {
        return listStreams("");
    }

    /** The streams whose names begin with {@code prefix}, in order of name. */
    default List<StreamInfo> listStreams(String prefix) {
        return listStreams(prefix, "", Integer.MAX_VALUE);
    }

    /**
     * One page of that list. Only the last page has fewer than {@code limit} streams.
     *
     * @param after the last name of the page before, or empty for the first page
     */
    List<StreamInfo> listStreams(String prefix, String after, int limit);

    /** The names of the consumer groups that have members or committed positions, in order. */
    List<String> listConsumerGroups();

    /** A consumer group's members, and its progress in each lane. */
    ConsumerGroupInfo describeConsumerGroup(String consumerGroup);

    /** Forgets a consumer group's positions. It is refused while the consumer group has members. */
    void deleteConsumerGroup(String consumerGroup);

    /**
     * The positions that a consumer group has committed, in no order. One that is not known has none. Where a
     * transaction may yet change a position, this waits for its end.
     */
    List<Position> committedPositions(String consumerGroup);

    /** Sets where a consumer group goes on in these lanes. It is refused while the consumer group has members. */
    void commitPositions(String consumerGroup, Collection<Position> positions);

    /**
     * The open and prepared transactions whose transactional ids begin with {@code idPrefix}, in order of id and age.
     */
    List<TransactionInfo> listTransactions(String idPrefix);

    /**
     * Commits a prepared transaction. Doing so again, at any later time, changes nothing.
     *
     * @throws BraidException with {@code TRANSACTION_ABORTED} when it has been aborted, and with {@code LIMIT_EXCEEDED}
     *     when it was decided so long ago that 100,000 later prepared ones have been aborted
     */
    void commitTransaction(TransactionToken token);

    /**
     * Aborts a prepared transaction. Doing so again changes nothing.
     *
     * @throws BraidException with {@code TRANSACTION_COMMITTED} when it has been committed
     */
    void abortTransaction(TransactionToken token);

    /**
     * Fences the producers whose transactional ids begin with {@code idPrefix}, which must not be empty, and aborts
     * their transactions, prepared ones too. Returns how many it aborted.
     */
    int abortTransactions(String idPrefix);

    Users users();

    ClusterStatus clusterStatus();

    /** Evens out the brokers' lanes and traffic, and waits until that is done: up to 5 minutes beyond the time-out. */
    RebalanceResult rebalance();

    /** Starts to move a node's virtual logs and replicas to the others. {@link #clusterStatus} shows the progress. */
    void drainNode(int nodeId);

    /** Ends a drain, so that the node takes a share again. */
    void resumeNode(int nodeId);

    /** Forgets a node that is drained and empty, and tells it to stop. A coordinator cannot be removed. */
    void removeNode(int nodeId);

    /** What {@link #acceptLosses} would give up now, in a sentence for each virtual log. It changes nothing. */
    List<String> previewLosses();

    /**
     * Gives up for good the records that no node that is up can supply, so that their logs can go on, and returns a
     * sentence for each such log. It is not retried: after a failure, {@link #previewLosses} shows what is left.
     */
    List<String> acceptLosses();
}
