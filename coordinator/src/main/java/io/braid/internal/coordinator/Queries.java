package io.braid.internal.coordinator;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LocateSegment;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.LookupTopics;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The answers that are read from the replicated state. */
final class Queries {
    private static final int PAGE_REPLICAS = 10_000;

    private final String clusterId;
    private final ClusterState state;
    private final BackupPlacement backupPlacement;

    Queries(String clusterId, ClusterState state, BackupPlacement backupPlacement) {
        this.clusterId = clusterId;
        this.state = state;
        this.backupPlacement = backupPlacement;
    }

    LookupStreams.Result lookup(LookupStreams request) {
        Map<String, PlacedStream> streams = state.streams.byName();
        List<LookupStreams.StreamRoute> routes = new ArrayList<>();
        Set<Integer> logIds = new TreeSet<>();
        int answered = 0;
        int lanes = 0;
        while (answered < Math.min(request.names().size(), Limits.MAX_NAMES_PER_REQUEST)
                && lanes < Limits.MAX_LANES_PER_REQUEST) {
            PlacedStream stream = streams.get(request.names().get(answered++));
            if (stream != null) {
                List<LookupStreams.EarlierSpan> earlier = stream.spans().stream()
                        .filter(Span::hasEnded)
                        .map(span -> new LookupStreams.EarlierSpan(span.index, span.log.id, span.endOffset))
                        .toList();
                int[] current = stream.logIds();
                routes.add(new LookupStreams.StreamRoute(stream.entry(), current, earlier, stream.epochShifts()));
                Arrays.stream(current).forEach(logIds::add);
                earlier.forEach(span -> logIds.add(span.logId()));
                lanes += current.length + earlier.size();
            }
        }
        List<LookupStreams.LogRoute> logs = logIds.stream()
                .map(state.logs::get)
                .map(log -> new LookupStreams.LogRoute(log.id, log.broker.id(), log.epoch))
                .toList();
        return new LookupStreams.Result(
                clusterId,
                answered,
                routes,
                logs,
                state.nodes.addresses(request.listener()),
                state.counters.lastLanesVersion);
    }

    LookupTopics.Result lookup(LookupTopics request) {
        Stream<String> names = request.listing()
                ? state.streams.byName().tailMap(request.after(), false).values().stream()
                        .filter(stream -> !ConsumerGroupHome.is(stream))
                        .map(stream -> stream.name)
                : Stream.concat(
                        request.names().stream(),
                        Arrays.stream(request.streamIds())
                                .mapToObj(state.streams::find)
                                .map(stream -> stream == null || ConsumerGroupHome.is(stream) ? "" : stream.name));
        return new LookupTopics.Result(
                lookup(new LookupStreams(
                        names.limit(Limits.MAX_NAMES_PER_REQUEST).toList())),
                state.nodes.withRole(Role.BROKER).stream()
                        .map(node -> new LookupTopics.BrokerRow(
                                node.id(), node.registration.rack(), !node.down, node.registration.listeners()))
                        .toList(),
                state.nodes.staying(Role.BACKUP).size());
    }

    ListStreams.Result list(ListStreams request) {
        if (request.limit() < 1) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "The limit of a listing must be at least 1.");
        }
        int limit = Math.min(request.limit(), Limits.MAX_NAMES_PER_REQUEST);
        boolean fromPrefix = request.prefix().compareTo(request.after()) > 0;
        List<StreamEntry> page = new ArrayList<>();
        for (PlacedStream stream : state.streams
                .byName()
                .tailMap(fromPrefix ? request.prefix() : request.after(), fromPrefix)
                .values()) {
            if (!stream.name.startsWith(request.prefix())) {
                break;
            }
            if (ConsumerGroupHome.is(stream)) {
                continue;
            }
            if (page.size() == limit) {
                return new ListStreams.Result(page, true, state.counters.lastLanesVersion);
            }
            page.add(stream.entry());
        }
        return new ListStreams.Result(page, false, state.counters.lastLanesVersion);
    }

    ListLanes.Result list(ListLanes request) {
        return state.logs.owned(request.logId(), request.epoch()).lanes.pageAfter(request.version());
    }

    DescribeLog.Result describe(DescribeLog request) {
        Log log = state.logs.owned(request.logId(), request.epoch());
        return new DescribeLog.Result(
                log.chain.values().stream().map(Segment::link).toList(),
                backupPlacement.rank(log),
                state.nodes.addresses(),
                log.index.values().stream().map(Segment::run).toList());
    }

    ResolveReplicas.Result resolve(ResolveReplicas request) {
        return new ResolveReplicas.Result(Arrays.stream(request.segmentIds())
                .mapToInt(segmentId -> state.segments.lengthOn(request.nodeId(), segmentId))
                .toArray());
    }

    ListReplicas.Result list(ListReplicas request) {
        List<ListReplicas.Sealed> page = new ArrayList<>();
        if (state.nodes.contains(request.nodeId())) {
            for (Segment segment : state.nodes
                    .get(request.nodeId())
                    .segments
                    .tailMap(request.after(), false)
                    .values()) {
                if (segment.isSealed()) {
                    if (page.size() == PAGE_REPLICAS) {
                        return new ListReplicas.Result(page, true);
                    }
                    page.add(new ListReplicas.Sealed(segment.log().id, segment.id(), segment.length()));
                }
            }
        }
        return new ListReplicas.Result(page, false);
    }

    LocateSegment.Result locate(LocateSegment request) {
        Segment segment = state.segments.find(request.segmentId());
        return new LocateSegment.Result(
                segment == null ? new int[0] : segment.link().replicas(), state.nodes.addresses());
    }
}
