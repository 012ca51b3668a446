package io.braid.internal.coordinator;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ReleaseLanes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Moves lanes between logs, and drops what they have left behind. The cost follows the lanes that are named. */
final class Spans {
    private final Counters counters;
    private final Logs logs;
    private final Streams streams;

    Spans(Counters counters, Logs logs, Streams streams) {
        this.counters = counters;
        this.logs = logs;
        this.streams = streams;
    }

    ReleaseLanes.Result release(ReleaseLanes request) {
        Log source = logs.owned(request.logId(), request.epoch());
        if (request.sequence() > source.releaseSequence) {
            source.releaseSequence = request.sequence();
            Log target = logs.find(request.targetLogId());
            if (target != null && source.slot.tradesWith(target.slot)) {
                request.lanes().forEach(handover -> move(handover, source, target));
            }
        }
        return new ReleaseLanes.Result(source.lanes.version);
    }

    DropSpans.Result drop(DropSpans request) {
        Log log = logs.owned(request.logId(), request.epoch());
        Map<Integer, LongStream.Builder> removedByLog = new TreeMap<>();
        for (long laneId : request.before()) {
            drop(laneId, log, request.lanesVersion(), false, removedByLog);
        }
        for (long laneId : request.through()) {
            drop(laneId, log, request.lanesVersion(), true, removedByLog);
        }
        removedByLog.forEach((logId, laneIds) -> logs.get(logId)
                .removeLanes(++counters.lastLanesVersion, laneIds.build().toArray(), true));
        return new DropSpans.Result(log.lanes.version);
    }

    private void move(LaneHandover handover, Log source, Log target) {
        PlacedStream stream = streams.find(LaneId.streamId(handover.laneId()));
        int index = LaneId.index(handover.laneId());
        if (stream == null || stream.sealed || stream.logOf(index) != source.id || source.equals(target)) {
            return;
        }
        List<Span> spans = stream.spansOf(index);
        Span ending = stream.lastSpan(index);
        if (spans.size() >= ReleaseLanes.MAX_SPANS_PER_LANE
                || spans.stream().anyMatch(span -> span.log.equals(target))
                || target.lanes.isRemoving(handover.laneId())
                || (ending != null && handover.nextOffset() < ending.firstOffset)) {
            return;
        }
        if (ending == null) {
            ending = new Span(stream, index, source, 0, 0, ++counters.lastLanesVersion);
            streams.append(ending);
        }
        ending.endOffset = handover.nextOffset();
        streams.listAgain(ending);

        Span next = new Span(
                stream, index, target, handover.nextOffset(), target.losses.count(), ++counters.lastLanesVersion);
        next.arrival = handover;
        next.epochShift = source.epoch + ending.epochShift + 1 - target.epoch;
        streams.append(next);
        target.highestArrival = Math.max(target.highestArrival, handover.nextOffset());
        target.broker.watchVersion++;
    }

    private void drop(
            long laneId, Log log, long seenVersion, boolean through, Map<Integer, LongStream.Builder> removedByLog) {
        PlacedStream stream = streams.find(LaneId.streamId(laneId));
        List<Span> spans = stream == null ? List.of() : stream.spansOf(LaneId.index(laneId));
        int own = spans.stream().map(span -> span.log).toList().indexOf(log);
        int dropped = through ? own + 1 : own;
        if (dropped <= 0 || dropped == spans.size() || spans.get(own).firstVersion > seenVersion) {
            return;
        }
        for (Span span : spans.subList(0, dropped)) {
            span.log.lanes.unlist(span);
            removedByLog
                    .computeIfAbsent(span.log.id, id -> LongStream.builder())
                    .add(laneId);
        }
        spans.get(dropped).earlier = null;
        spans.subList(dropped, spans.size()).forEach(streams::listAgain);
    }
}
