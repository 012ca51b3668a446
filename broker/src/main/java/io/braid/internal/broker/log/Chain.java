package io.braid.internal.broker.log;

import io.braid.internal.broker.core.ReplicaReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A log's virtual segments that hold something durable, in order of place. The last one's length may still grow. The
 * cleaner replaces others, so an index into the chain holds only until the next turn of the loop.
 */
public final class Chain {
    /** The link was, or is being, replaced. The same place can be read again in a moment. */
    public static final Failure REPLACED = ErrorCode.UNAVAILABLE.because("The virtual segment is being cleaned.");

    private final List<VirtualSegment> segments = new ArrayList<>();
    private Set<Long> doubtfulIds = Set.of();

    public int size() {
        return segments.size();
    }

    /** The segment, with its sealed length or else its durable one. */
    public VirtualSegment get(int index) {
        return segments.get(index);
    }

    /** The index of the first link at or after this place, or the size when there is none. */
    public int indexFrom(long place) {
        int found = Collections.binarySearch(
                segments, new VirtualSegment(place, new int[0], 0), Comparator.comparingLong(VirtualSegment::place));
        return found >= 0 ? found : -found - 1;
    }

    /** Reads from a link's replicas, and remembers where they are if repair has moved them. */
    public <R> void read(Tenure tenure, VirtualSegment link, Request<R> request, Reply<R> reply) {
        Consumer<int[]> onMoved = replicas -> {
            int index = indexOf(link);
            if (index >= 0) {
                segments.set(index, get(index).movedTo(replicas));
            }
        };
        Consumer<Failure> onFailure =
                failure -> reply.fail(indexOf(link) < 0 || doubtfulIds.contains(link.segmentId()) ? REPLACED : failure);
        ReplicaReader.follow(tenure, link, onMoved, request, Reply.withPayload(reply::ok, onFailure));
    }

    /** The position up to which every replica has confirmed. The cleaner never takes the last link. */
    public LogPosition durableHead() {
        if (segments.isEmpty()) {
            return LogPosition.START;
        }
        VirtualSegment last = segments.get(segments.size() - 1);
        return new LogPosition(last.place(), last.length());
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

    /** The coordinator is being asked to replace these links, so their replicas may be gone before it answers. */
    public void beginSwap(List<VirtualSegment> links) {
        doubtfulIds = links.stream().map(VirtualSegment::segmentId).collect(Collectors.toSet());
    }

    /** {@code done} says whether the links went, in favour of {@code successor} if there is one. */
    public void endSwap(boolean done, @Nullable VirtualSegment successor) {
        if (done) {
            segments.removeIf(link -> doubtfulIds.contains(link.segmentId()));
            if (successor != null) {
                segments.add(indexFrom(successor.place()), successor);
            }
        }
        doubtfulIds = Set.of();
    }

    private int indexOf(VirtualSegment link) {
        int index = indexFrom(link.place());
        return index < size() && get(index).segmentId() == link.segmentId() ? index : -1;
    }
}
