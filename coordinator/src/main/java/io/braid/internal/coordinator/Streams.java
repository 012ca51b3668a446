package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The streams by name, by id and by version, and their entries in the lanes of logs. */
final class Streams {
    private final NavigableMap<String, PlacedStream> byName = new TreeMap<>();
    private final Long2ObjectHashMap<PlacedStream> byId = new Long2ObjectHashMap<>();
    private final NavigableMap<Long, PlacedStream> byVersion = new TreeMap<>();
    private final NavigableMap<Long, PlacedStream> alteredByVersion = new TreeMap<>();
    private final Counters counters;
    private final Logs logs;
    private int lanes;

    Streams(Counters counters, Logs logs) {
        this.counters = counters;
        this.logs = logs;
    }

    NavigableMap<String, PlacedStream> byName() {
        return Collections.unmodifiableNavigableMap(byName);
    }

    NavigableMap<Long, PlacedStream> byVersion(boolean alteredOnly) {
        return Collections.unmodifiableNavigableMap(alteredOnly ? alteredByVersion : byVersion);
    }

    @Nullable
    PlacedStream find(long streamId) {
        return byId.get(streamId);
    }

    int listedCount() {
        return byName.size() - (byName.containsKey(ConsumerGroupRequest.HOME_STREAM) ? 1 : 0);
    }

    int lanes() {
        return lanes;
    }

    /** Adds a stream, whose spans are {@link #append appended} afterwards. */
    void put(PlacedStream stream) {
        byName.put(stream.name, stream);
        byId.put(stream.id, stream);
        list(stream);
    }

    /** Makes {@code span} the last of its lane. */
    void append(Span span) {
        count(span.stream, span.index, -1);
        span.stream.append(span);
        count(span.stream, span.index, 1);
        span.log.lanes.list(span);
    }

    /** Tells the span's broker that it has changed. */
    void listAgain(Span span) {
        span.log.lanes.unlist(span);
        span.version = ++counters.lastLanesVersion;
        span.log.lanes.list(span);
        span.log.broker.watchVersion++;
    }

    /** Lanes that {@code spec} adds are {@link #append appended} afterwards. */
    void alter(PlacedStream stream, StreamSpec spec, boolean sealed) {
        unlist(stream);
        stream.spec = spec;
        stream.sealed = sealed;
        stream.altered = true;
        stream.version = ++counters.lastLanesVersion;
        list(stream);
        for (int logId : stream.firstLogIds) {
            logs.get(logId).broker.watchVersion++;
        }
        stream.spans().forEach(this::listAgain);
    }

    Done remove(List<String> names) {
        for (String name : names) {
            if (!byName.containsKey(name)) {
                throw new Refused(
                        ErrorCode.UNKNOWN_STREAM, "There is no stream named '" + name + "', so none was deleted.");
            }
        }
        names.forEach(name -> remove(requireNonNull(byName.remove(name))));
        return Done.DONE;
    }

    private void remove(PlacedStream stream) {
        byId.remove(stream.id);
        counters.onDeleted(stream.name);
        unlist(stream);
        Map<Integer, LongStream.Builder> lanesByLog = new TreeMap<>();
        IntFunction<LongStream.Builder> lanesIn =
                logId -> lanesByLog.computeIfAbsent(logId, id -> LongStream.builder());
        for (int index = 0; index < stream.spec.lanes(); index++) {
            if (stream.lastSpan(index) == null) {
                lanesIn.apply(stream.logOf(index)).add(LaneId.of(stream.id, index));
            }
            for (Span span : stream.spansOf(index)) {
                span.log.lanes.unlist(span);
                lanesIn.apply(span.log.id).add(span.laneId());
            }
        }
        long version = ++counters.lastLanesVersion;
        lanesByLog.forEach((logId, laneIds) -> {
            Log log = logs.get(logId);
            log.removeLanes(version, laneIds.build().toArray(), false);
            if (!log.slot.isShared()) {
                logs.removeUnshared(log);
            }
        });
    }

    private void list(PlacedStream stream) {
        byVersion.put(stream.version, stream);
        if (stream.altered) {
            alteredByVersion.put(stream.version, stream);
        }
        for (int logId : stream.firstLogIds) {
            logs.get(logId).lanes.list(stream);
        }
        count(stream, 1);
    }

    private void unlist(PlacedStream stream) {
        byVersion.remove(stream.version);
        alteredByVersion.remove(stream.version);
        for (int logId : stream.firstLogIds) {
            logs.get(logId).lanes.unlist(stream);
        }
        count(stream, -1);
    }

    private void count(PlacedStream stream, int sign) {
        lanes += sign * stream.spec.lanes();
        for (int index = 0; index < stream.spec.lanes(); index++) {
            count(stream, index, sign);
        }
    }

    private void count(PlacedStream stream, int index, int sign) {
        int logId = stream.logOf(index);
        if (!stream.sealed && logId != PlacedStream.NO_LOG) {
            logs.get(logId).lanes.count += sign;
        }
    }
}
