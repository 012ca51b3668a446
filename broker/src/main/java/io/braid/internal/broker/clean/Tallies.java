package io.braid.internal.broker.clean;

import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What surveys have found in a log's links. It lives only with the tenure, and errs only towards "kept". */
public final class Tallies {
    /** @param deadSinceMillis since when the link has held chunks that are not kept, or {@link #NEVER} */
    private record Tally(int garbageBytes, long deadSinceMillis) {}

    static final long NEVER = Long.MAX_VALUE;

    private static final Tally UNKNOWN = new Tally(0, NEVER);

    private final Chain chain;
    private final long lastInheritedPlace;
    private final Map<Long, Tally> bySegmentId = new HashMap<>();
    private final NavigableSet<Long> stalePlaces = new TreeSet<>();
    private long firstRemovedPlace = Long.MAX_VALUE;
    private long lastRemovedPlace;

    public Tallies(Lanes lanes, Chain chain) {
        this.chain = chain;
        this.lastInheritedPlace = chain.durableHead().segmentId();
        lanes.onRemoved(lane -> {
            if (lane.firstSegmentId() <= lane.lastSegmentId()) {
                firstRemovedPlace = Math.min(firstRemovedPlace, lane.firstSegmentId());
                lastRemovedPlace = Math.max(lastRemovedPlace, lane.lastSegmentId());
            }
            if (lane.durableOffset() < lane.nextOffset()) {
                // Chunks of it are still on their way to the last link, or a later one.
                firstRemovedPlace =
                        Math.min(firstRemovedPlace, chain.durableHead().segmentId());
                lastRemovedPlace = Long.MAX_VALUE;
            }
        });
        if (lanes.everRemoved() || lanes.snapshot().stream().anyMatch(lane -> lane.startOffset() > 0)) {
            firstRemovedPlace = 0;
            lastRemovedPlace = lastInheritedPlace;
        }
    }

    /** Has every link surveyed that is not known to be all garbage. */
    public void doubtAll() {
        for (int i = 0; i < chain.size(); i++) {
            if (keptBytes(chain.get(i)) > 0) {
                stalePlaces.add(chain.get(i).place());
            }
        }
    }

    /** Whether lanes were removed since {@link #noteRemovals}. */
    boolean hasRemovals() {
        return firstRemovedPlace <= lastRemovedPlace;
    }

    /** Returns what is to run once everything appended so far is durable: it makes the links concerned stale. */
    Runnable noteRemovals() {
        long first = firstRemovedPlace;
        long last = lastRemovedPlace;
        firstRemovedPlace = Long.MAX_VALUE;
        lastRemovedPlace = 0;
        return () -> {
            for (int i = chain.indexFrom(first);
                    i < chain.size() && (i == 0 || chain.get(i - 1).place() < last);
                    i++) {
                stalePlaces.add(chain.get(i).place());
            }
        };
    }

    /** The places of the links that have lost lanes since their last survey. */
    NavigableSet<Long> stalePlaces() {
        return stalePlaces;
    }

    int keptBytes(VirtualSegment link) {
        return link.length() - of(link).garbageBytes;
    }

    long deadSinceMillis(VirtualSegment link) {
        return of(link).deadSinceMillis;
    }

    /** {@code oldestDeadMillis} is the broker time of the oldest chunk that is not kept, or {@link #NEVER}. */
    void put(VirtualSegment link, int keptBytes, long oldestDeadMillis, long nowMillis) {
        // When a chunk died under an earlier owner is not known, only that it was after it was written.
        boolean inherited = link.place() <= lastInheritedPlace && !bySegmentId.containsKey(link.segmentId());
        long since = oldestDeadMillis == NEVER || inherited ? oldestDeadMillis : nowMillis;
        bySegmentId.put(link.segmentId(), new Tally(link.length() - keptBytes, Math.min(since, deadSinceMillis(link))));
    }

    void onSwapped(List<VirtualSegment> links, @Nullable VirtualSegment successor) {
        boolean stale = false;
        for (VirtualSegment link : links) {
            bySegmentId.remove(link.segmentId());
            stale |= stalePlaces.remove(link.place());
        }
        if (successor != null) {
            bySegmentId.put(successor.segmentId(), UNKNOWN);
            if (stale) {
                stalePlaces.add(successor.place());
            }
        }
    }

    private Tally of(VirtualSegment link) {
        return bySegmentId.getOrDefault(link.segmentId(), UNKNOWN);
    }
}
