package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes routes of one answer. They share what they have in common, since a consumer may keep a million. */
final class RoutePage {
    private final long version;
    private final Map<Integer, List<Route.Log>> logs = new HashMap<>();
    private final Map<StreamSpec, StreamSpec> specs = new HashMap<>();

    RoutePage(LookupStreams.Result answer, Contacts contacts) {
        version = answer.version();
        for (LookupStreams.LogRoute log : answer.logs()) {
            NodeAddress broker = contacts.node(log.brokerId());
            if (broker == null) {
                throw new BraidException(Reason.UNAVAILABLE, "Virtual log " + log.logId() + " has no broker.");
            }
            logs.put(log.logId(), List.of(new Route.Log(log.logId(), broker)));
        }
    }

    Route routeOf(LookupStreams.StreamRoute found) {
        StreamEntry stream = found.stream();
        StreamSpec spec = specs.computeIfAbsent(stream.spec(), first -> first);
        List<Route.Log> byLane = found.logIds().length == 1
                ? requireNonNull(logs.get(found.logIds()[0]))
                : Arrays.stream(found.logIds()).mapToObj(this::log).toList();
        Map<Integer, List<Route.Span>> earlier = found.earlier().isEmpty() ? Map.of() : new HashMap<>();
        for (LookupStreams.EarlierSpan span : found.earlier()) {
            earlier.computeIfAbsent(span.laneIndex(), index -> new ArrayList<>(1))
                    .add(new Route.Span(log(span.logId()), span.endOffset()));
        }
        return new Route(
                new StreamEntry(stream.name(), stream.streamId(), spec, stream.sealed()),
                byLane,
                Map.copyOf(earlier),
                version);
    }

    private Route.Log log(int logId) {
        return requireNonNull(logs.get(logId)).get(0);
    }
}
