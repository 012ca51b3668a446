package io.braid.internal.protocol.message;

import java.util.List;

/** Describes the transactional ids that are named, or without any lists the next page of those after {@code after}. */
public record ListKafkaProducers(List<String> transactionalIds, String after)
        implements Request<ListKafkaProducers.Result> {
    public static final int PAGE = 4096;

    public record Result(List<Listed> producers, boolean more) {}

    public enum State {
        EMPTY,
        OPEN,
        COMMITTED,
        ABORTED
    }

    /** {@code beganMillis} is -1 unless a transaction is open. A listing leaves out that one's {@code lanes}. */
    public record Listed(
            KafkaProducerId producer, State state, long timeoutMillis, long beganMillis, List<NamedLane> lanes) {}

    public record NamedLane(String stream, int index) {}
}
