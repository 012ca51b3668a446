package io.braid.internal.coordinator;

import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The segments that repair has yet to look at. Adding all of a node's, or all jobs, takes constant time. */
final class Unexamined {
    private final Nodes nodes;
    private final NavigableSet<Long> jobs;
    private final NavigableSet<Long> single = new TreeSet<>();

    /** By node id, the segment id above which that node's segments are unexamined. */
    private final TreeMap<Integer, Long> sweeps = new TreeMap<>();

    /** The same for {@link #jobs}, or null when none is unexamined. */
    private @Nullable Long jobSweep;

    /** {@code jobs} is a live view of the segments that have one. */
    Unexamined(Nodes nodes, NavigableSet<Long> jobs) {
        this.nodes = nodes;
        this.jobs = jobs;
    }

    void add(long segmentId) {
        single.add(segmentId);
    }

    void addAllOn(Node node) {
        sweeps.put(node.id(), 0L);
    }

    void addJobs() {
        jobSweep = 0L;
    }

    boolean isEmpty() {
        return single.isEmpty() && jobSweep == null && sweeps.isEmpty();
    }

    /** Passes on at most {@code limit} segments. */
    void drain(int limit, LongConsumer examine) {
        for (int step = 0; step < limit && !isEmpty(); step++) {
            Long next = single.pollFirst();
            if (next == null && jobSweep != null) {
                next = jobs.higher(jobSweep);
                jobSweep = next;
            } else if (next == null) {
                next = sweepOne();
            }
            if (next != null) {
                examine.accept(next);
            }
        }
    }

    /** Null at the end of a node's segments, and for a segment that the sweep of another member will come to. */
    private @Nullable Long sweepOne() {
        Map.Entry<Integer, Long> sweep = sweeps.firstEntry();
        Map.Entry<Long, Segment> next = nodes.get(sweep.getKey()).segments.higherEntry(sweep.getValue());
        if (next == null) {
            sweeps.remove(sweep.getKey());
            return null;
        }
        long segmentId = next.getKey();
        sweeps.put(sweep.getKey(), segmentId);
        for (Node member : next.getValue().members()) {
            if (sweeps.getOrDefault(member.id(), segmentId) < segmentId) {
                return null;
            }
        }
        return segmentId;
    }
}
