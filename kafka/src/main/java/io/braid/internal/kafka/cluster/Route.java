package io.braid.internal.kafka.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** Where a topic's partitions were when it was looked up. A partition's number is its lane's index. */
public final class Route {
    /** A log and its owner. */
    public record Log(int id, int epoch, NodeAddress broker) {}

    /** The log that has a lane's offsets below {@code endOffset}, from the end of the span before. */
    public record Span(Log log, long endOffset) {}

    private final LookupStreams.StreamRoute route;
    private final Uuid id;
    private final Map<Integer, Log> logs;

    private Route(LookupStreams.StreamRoute route, Uuid id, Map<Integer, Log> logs) {
        this.route = route;
        this.id = id;
        this.logs = logs;
    }

    static List<Route> allOf(LookupStreams.Result found) {
        Map<Integer, NodeAddress> nodes = new HashMap<>();
        found.nodes().forEach(node -> nodes.put(node.nodeId(), node));
        Map<Integer, Log> logs = new HashMap<>();
        found.logs()
                .forEach(log -> logs.put(
                        log.logId(), new Log(log.logId(), log.epoch(), requireNonNull(nodes.get(log.brokerId())))));
        long cluster = Topic.clusterBits(found.clusterId());
        return found.streams().stream()
                .map(route -> new Route(route, new Uuid(cluster, route.stream().streamId()), logs))
                .toList();
    }

    public String name() {
        return route.stream().name();
    }

    public Uuid id() {
        return id;
    }

    public long streamId() {
        return route.stream().streamId();
    }

    public StreamSpec spec() {
        return route.stream().spec();
    }

    public int partitions() {
        return route.logIds().length;
    }

    public boolean has(int partition) {
        return partition >= 0 && partition < partitions();
    }

    public long laneId(int partition) {
        return LaneId.of(streamId(), partition);
    }

    /** The log that takes the partition's writes. */
    public Log log(int partition) {
        return requireNonNull(logs.get(route.logIds()[partition]));
    }

    public int leader(int partition) {
        return log(partition).broker().nodeId();
    }

    public int leaderEpoch(int partition) {
        return log(partition).epoch() + (partition < route.epochShifts().length ? route.epochShifts()[partition] : 0);
    }

    /** In order of offset. The last is in {@link #log}, and has no end. */
    public List<Span> spans(int partition) {
        List<Span> spans = new ArrayList<>(1);
        for (LookupStreams.EarlierSpan span : route.earlier()) {
            if (span.laneIndex() == partition) {
                spans.add(new Span(requireNonNull(logs.get(span.logId())), span.endOffset()));
            }
        }
        spans.add(new Span(log(partition), Long.MAX_VALUE));
        return spans;
    }

    /** The log that has {@code offset}. */
    public Log logAt(int partition, long offset) {
        return spans(partition).stream()
                .filter(span -> offset < span.endOffset())
                .map(Span::log)
                .findFirst()
                .orElse(log(partition));
    }
}
