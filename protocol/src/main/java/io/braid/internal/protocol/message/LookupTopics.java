package io.braid.internal.protocol.message;

import java.util.List;

/**
 * A {@link LookupStreams} for the Kafka listener, which also asks by id and needs all brokers. Unless {@code listing},
 * it is for {@code names} and then {@code streamIds}, and its answer counts both as names.
 *
 * @param listing asks instead for the next page of all streams after {@code after}. The last page is empty.
 */
public record LookupTopics(List<String> names, long[] streamIds, boolean listing, String after)
        implements Request<LookupTopics.Result> {
    public static LookupTopics of(List<String> names, long[] streamIds) {
        return new LookupTopics(names, streamIds, false, "");
    }

    public static LookupTopics after(String name) {
        return new LookupTopics(List.of(), new long[0], true, name);
    }

    /** {@code backups} is how many a new stream can have its replicas on. */
    public record Result(LookupStreams.Result found, List<BrokerRow> brokers, int backups) {}

    public record BrokerRow(int nodeId, String rack, boolean up, List<ListenerAddress> listeners) {}
}
