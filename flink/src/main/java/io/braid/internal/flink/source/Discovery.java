package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.GroupInfo;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.client.StreamDeletedException;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Errors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes splits for the lanes that have none yet. It waits for the cluster, so it has a thread of its own. */
final class Discovery {
    private static final Bound EARLIEST = Bound.of(Bound.Kind.EARLIEST);

    private final SourceSettings settings;
    private final Survey survey;
    private final boolean byGroup;
    private Discovered known;

    /** New splits, and what is known with them. */
    record Round(Discovered discovered, List<LaneSplit> splits) {}

    Discovery(SourceSettings settings, Survey survey, Discovered known, boolean byGroup) {
        this.settings = settings;
        this.survey = survey;
        this.known = known;
        this.byGroup = byGroup;
    }

    /** After a failure, the next round finds the same lanes again. */
    Round run() {
        String clusterId = survey.clusterId();
        if (!known.isNothing() && !known.clusterId().equals(clusterId)) {
            throw new IllegalStateException("The job's state is of the Braid cluster " + known.clusterId() + ", but "
                    + settings.servers() + " is the cluster " + clusterId + ". Its offsets mean nothing there.");
        }
        if (known.complete() && settings.stop() != null) {
            return new Round(known, List.of());
        }
        List<StreamInfo> streams = survey.streams();
        Map<Long, Discovered.Known> found = new LinkedHashMap<>();
        Map<StreamLane, Long> streamIds = new LinkedHashMap<>();
        for (StreamInfo stream : streams) {
            // A stream gains lanes only at the end of this list.
            List<StreamLane> lanes = stream.lanes();
            Discovered.Known before = known.streams().get(stream.id());
            lanes.subList(before == null ? 0 : before.lanes(), lanes.size())
                    .forEach(lane -> streamIds.put(lane, stream.id()));
            found.put(stream.id(), new Discovered.Known(stream.name(), lanes.size()));
        }
        if (known.isNothing()) {
            checkNames(streams, streamIds.keySet());
        }
        List<LaneSplit> splits = streamIds.isEmpty() ? List.of() : splitsOf(streamIds);
        boolean complete = settings.stop() != null
                && (!settings.follows() || streams.stream().allMatch(StreamInfo::isSealed));
        known = new Discovered(clusterId, found, complete);
        return new Round(known, splits);
    }

    private void checkNames(List<StreamInfo> streams, Set<StreamLane> lanes) {
        Set<String> missing = new LinkedHashSet<>(settings.streams().names());
        streams.forEach(stream -> missing.remove(stream.name()));
        if (!missing.isEmpty()) {
            throw Errors.unknownStream(missing.iterator().next());
        }
        Set<String> given = new LinkedHashSet<>(settings.start().offsets().keySet());
        if (settings.stop() != null) {
            given.addAll(settings.stop().offsets().keySet());
        }
        lanes.forEach(lane -> given.remove(lane.toString()));
        if (!given.isEmpty()) {
            throw new IllegalArgumentException(
                    "An offset is given for " + given.iterator().next()
                            + " (stream/streamlet/lane), but the source's streams have no such lane.");
        }
    }

    private List<LaneSplit> splitsOf(Map<StreamLane, Long> streamIds) {
        Bound start = known.isNothing() ? settings.start() : EARLIEST;
        Set<StreamLane> atEarliest = new HashSet<>();
        Map<StreamLane, Long> starts = resolve(start, streamIds, atEarliest);
        Map<StreamLane, Long> stops = stopsOf(streamIds);
        List<LaneSplit> splits = new ArrayList<>();
        streamIds.forEach((lane, streamId) -> {
            Long offset = starts.get(lane);
            Long stop = stops.get(lane);
            if (offset != null && stop != null && offset < stop) {
                splits.add(new LaneSplit(lane, streamId, 0, offset, stop, atEarliest.contains(lane)));
            } else if ((offset == null || stop == null) && settings.streams().pattern() == null) {
                throw new StreamDeletedException(lane.stream(), streamId);
            }
        });
        return byGroup ? cut(splits) : splits;
    }

    private Map<StreamLane, Long> stopsOf(Map<StreamLane, Long> streamIds) {
        Bound stop = settings.stop();
        if (stop != null && stop.kind() != Bound.Kind.SEALED && stop.kind() != Bound.Kind.GIVEN) {
            return resolve(stop, streamIds, new HashSet<>());
        }
        Map<StreamLane, Long> stops = new HashMap<>();
        for (StreamLane lane : streamIds.keySet()) {
            boolean given = stop != null && stop.kind() == Bound.Kind.GIVEN;
            stops.put(
                    lane, given ? requireNonNull(stop).offsets().getOrDefault(lane.toString(), 0L) : LaneSplit.NO_STOP);
        }
        return stops;
    }

    /** Leaves out the lanes of deleted streams, and notes in {@code atEarliest} those that are at their starts. */
    private Map<StreamLane, Long> resolve(Bound bound, Map<StreamLane, Long> streamIds, Set<StreamLane> atEarliest) {
        boolean stored = bound.kind() == Bound.Kind.COMMITTED || bound.kind() == Bound.Kind.GIVEN;
        Map<StreamLane, Long> committed = stored ? survey.committedOffsets() : Map.of();
        Map<StreamLane, Long> offsets = new HashMap<>();
        Map<StreamLane, Long> rest = new LinkedHashMap<>();
        streamIds.forEach((lane, streamId) -> {
            Long offset = bound.offsets().getOrDefault(lane.toString(), committed.get(lane));
            if (offset != null) {
                offsets.put(lane, offset);
            } else {
                rest.put(lane, streamId);
            }
        });
        if (!rest.isEmpty()) {
            Start start = startOf(bound, rest.keySet().iterator().next());
            offsets.putAll(survey.offsets(rest, start));
            if (start.kind() == Start.Kind.EARLIEST) {
                atEarliest.addAll(rest.keySet());
            }
        }
        return offsets;
    }

    /** What to search for in the lanes that have no stored offset, of which {@code lane} is one. */
    private Start startOf(Bound bound, StreamLane lane) {
        if (bound.kind() == Bound.Kind.TIME) {
            return Start.time(Instant.ofEpochMilli(bound.epochMillis()));
        }
        if (bound.fallback() == ResetPolicy.FAIL) {
            throw new IllegalStateException("The consumer group '" + settings.consumerGroup() + "' has no committed"
                    + " position in " + Errors.describe(lane) + ". Commit one, or choose earliest or latest as the"
                    + " fallback.");
        }
        return bound.kind() == Bound.Kind.LATEST || bound.fallback() == ResetPolicy.LATEST
                ? Start.latest()
                : Start.earliest();
    }

    /** The parts of a lane adjoin, so no offset is left out, whatever has become of its groups meanwhile. */
    private List<LaneSplit> cut(List<LaneSplit> lanes) {
        Iterator<List<GroupInfo>> groups =
                survey.groups(lanes.stream().map(LaneSplit::lane).toList()).iterator();
        List<LaneSplit> parts = new ArrayList<>();
        for (LaneSplit whole : lanes) {
            LaneSplit rest = whole;
            for (GroupInfo group : groups.next()) {
                long end = group.range().endOffset();
                if (group.isClosed() && end > rest.offset() && end < rest.stopOffset()) {
                    parts.add(new LaneSplit(
                            rest.lane(), rest.streamId(), rest.part(), rest.offset(), end, rest.followsStart()));
                    rest = new LaneSplit(rest.lane(), rest.streamId(), rest.part() + 1, end, rest.stopOffset(), false);
                }
            }
            parts.add(rest);
        }
        return parts;
    }
}
