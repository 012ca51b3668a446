package io.braid.internal.broker.log;

import io.braid.internal.broker.core.ReplicaReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** A log's virtual segments that hold something durable, oldest first. The last one's length may still grow. */
public final class Chain {
    private final List<VirtualSegment> segments = new ArrayList<>();

    public int size() {
        return segments.size();
    }

    /** The segment, with its sealed length or else its durable one. */
    public VirtualSegment get(int index) {
        return segments.get(index);
    }

    /** The index of the first segment with at least this id, or the size when there is none. */
    public int indexFrom(long segmentId) {
        int found = Collections.binarySearch(
                segments,
                new VirtualSegment(segmentId, new int[0], 0),
                Comparator.comparingLong(VirtualSegment::segmentId));
        return found >= 0 ? found : -found - 1;
    }

    /** Reads from a segment's replicas, and remembers where they are if repair has moved them. */
    public <R> void read(Tenure tenure, int index, Request<R> request, Reply<R> reply) {
        Consumer<int[]> onMoved = replicas -> segments.set(
                index,
                new VirtualSegment(get(index).segmentId(), replicas, get(index).length()));
        ReplicaReader.follow(tenure, get(index), onMoved, request, reply);
    }

    /** The position up to which every replica has confirmed. */
    public LogPosition durableHead() {
        if (segments.isEmpty()) {
            return LogPosition.START;
        }
        VirtualSegment last = segments.get(segments.size() - 1);
        return new LogPosition(last.segmentId(), last.length());
    }

    /** Moves the durable head to {@code length} in the last segment or a new one. */
    public void extend(VirtualSegment segment, int length) {
        if (length == 0) {
            return;
        }
        int last = segments.size() - 1;
        if (last >= 0 && segments.get(last).segmentId() == segment.segmentId()) {
            segments.set(last, segment.sealedAt(length));
        } else {
            segments.add(segment.sealedAt(length));
        }
    }
}
