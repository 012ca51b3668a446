package io.braid.internal.broker.index;

import io.braid.internal.broker.log.Chain;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses the runs to drop and the sources of the next one. Its work follows the number of runs, not of links. */
final class Planner {
    static final int SOURCES = 16;

    /** Enough for a stretch that cannot grow any more, such as the one that a lost run has left. */
    private static final int SOURCES_IN_A_HOLE = 8;

    private final Chain chain;
    private final Index index;
    private final Predicate<VirtualSegment> isSetAside;
    private int topLevel = Integer.MAX_VALUE;

    Planner(Chain chain, Index index, Predicate<VirtualSegment> isSetAside) {
        this.chain = chain;
        this.index = index;
        this.isSetAside = isSetAside;
    }

    /** The runs that save few probes. A new one has three sources at least, so it is never among them. */
    List<IndexRun> shrunk() {
        List<IndexRun> shrunk = new ArrayList<>();
        for (int level = 1; level <= index.height(); level++) {
            for (IndexRun run : index.level(level).values()) {
                if (chain.indexFrom(run.lastPlace() + 1) - chain.indexFrom(run.firstPlace()) <= 1L << level) {
                    shrunk.add(run);
                }
            }
        }
        return shrunk;
    }

    /** The runs of this level are too large to be sources. */
    void stopAt(int level) {
        topLevel = level;
    }

    /** Neighbours of one level that no run of the next points at, or none. */
    List<Source> nextSources() {
        for (int level = 0; level <= index.height() && level < topLevel; level++) {
            long from = 1;
            for (IndexRun above : index.level(level + 1).values()) {
                List<Source> sources = between(level, from, above.firstPlace());
                if (!sources.isEmpty()) {
                    return sources;
                }
                from = above.lastPlace() + 1;
            }
            List<Source> sources = between(level, from, Long.MAX_VALUE);
            if (!sources.isEmpty()) {
                return sources;
            }
        }
        return List.of();
    }

    /** The sources leave out no place between the first and the last, or the new run would hide its chunks. */
    private List<Source> between(int level, long from, long end) {
        List<Source> row = new ArrayList<>();
        long next = from;
        while (next < end && row.size() < SOURCES) {
            Source source = level == 0 ? linkFrom(next) : runFrom(level, next);
            if (source == null || source.lastPlace() >= end) {
                break;
            }
            boolean usable = source.firstPlace() >= from && !isSetAside.test(source.segment());
            if (!usable || source.firstPlace() != next) {
                if (row.size() >= SOURCES_IN_A_HOLE) {
                    return row;
                }
                row.clear();
            }
            if (usable) {
                row.add(source);
            }
            next = source.lastPlace() + 1;
        }
        return row.size() >= (end == Long.MAX_VALUE ? SOURCES : SOURCES_IN_A_HOLE) ? row : List.of();
    }

    /** The last link may still grow. */
    private @Nullable Source linkFrom(long place) {
        int at = chain.indexFrom(place);
        return at < chain.size() - 1
                ? new Source(chain.get(at), place, chain.get(at).place(), null)
                : null;
    }

    private @Nullable Source runFrom(int level, long place) {
        Map.Entry<Long, IndexRun> next = index.level(level).ceilingEntry(place);
        if (next == null) {
            return null;
        }
        IndexRun run = next.getValue();
        return new Source(run.segment(), run.firstPlace(), run.lastPlace(), run);
    }
}
