package io.braid.internal.broker.index;

import io.braid.internal.broker.core.ReplicaReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The index runs of one log. Those of a level do not overlap, and any may be missing.
 *
 * <p>A run answers for the chunks that were first written to a segment whose id lies between its places, wherever the
 * cleaner has put them since.
 */
public final class Index {
    private final List<NavigableMap<Long, IndexRun>> levels = new ArrayList<>();
    private final LongArrayList discardedIds = new LongArrayList();
    private boolean wanted;

    public Index(List<IndexRun> committed) {
        committed.forEach(this::add);
    }

    /** The highest run, up to {@code maxLevel}, that answers for {@code place}. */
    public @Nullable IndexRun covering(long place, int maxLevel) {
        for (int level = Math.min(maxLevel, height()); level > 0; level--) {
            Map.Entry<Long, IndexRun> next = level(level).ceilingEntry(place);
            if (next != null && next.getValue().firstPlace() <= place) {
                return next.getValue();
            }
        }
        return null;
    }

    /** Where a search goes on after a pointer of {@code run} has named {@code place}. */
    public long follow(IndexRun run, long place) {
        if (run.level() == 1) {
            return place;
        }
        NavigableMap<Long, IndexRun> below = level(run.level() - 1).subMap(run.firstPlace(), true, place, true);
        for (IndexRun source : below.descendingMap().values()) {
            // A run that was built later is no source of this one, and may have other bounds.
            if (id(source) < id(run)) {
                return source.lastPlace() == place ? source.firstPlace() : source.lastPlace() + 1;
            }
        }
        return run.firstPlace();
    }

    /** Whether a pointer of {@code run} can name {@code place}. If not, the run is damaged, and leaves the index. */
    public boolean checkPointer(IndexRun run, long place) {
        boolean within = place >= run.firstPlace() && place <= run.lastPlace();
        if (!within) {
            discard(run);
        }
        return within;
    }

    /** Reads from a run's replicas. When that fails, the run is gone from the index before the reply. */
    public <R> void read(Tenure tenure, IndexRun run, Request<R> request, Reply<R> reply) {
        Consumer<int[]> onMoved = replicas -> {
            if (has(run)) {
                add(new IndexRun(run.segment().movedTo(replicas), run.level(), run.firstPlace(), run.lastPlace()));
            }
        };
        ReplicaReader.follow(tenure, run.segment(), onMoved, request, Reply.withPayload(reply::ok, failure -> {
            discard(run);
            reply.fail(failure);
        }));
    }

    /** The log has a lane that is missing from some of the links between its first and its last. */
    public void want() {
        wanted = true;
    }

    boolean isWanted() {
        return wanted;
    }

    int height() {
        return levels.size();
    }

    /** The runs of a level, by last place. */
    NavigableMap<Long, IndexRun> level(int level) {
        return level <= height() ? levels.get(level - 1) : new TreeMap<>();
    }

    void add(IndexRun run) {
        wanted = true;
        while (height() < run.level()) {
            levels.add(new TreeMap<>());
        }
        level(run.level()).put(run.lastPlace(), run);
    }

    void discard(IndexRun run) {
        if (has(run)) {
            level(run.level()).remove(run.lastPlace());
            discardedIds.addLong(id(run));
        }
    }

    /** The runs that were discarded, and that the coordinator still has to drop. */
    long[] takeDiscardedIds() {
        long[] ids = discardedIds.toLongArray();
        discardedIds.clear();
        return ids;
    }

    private boolean has(IndexRun run) {
        IndexRun present = level(run.level()).get(run.lastPlace());
        return present != null && id(present) == id(run);
    }

    private static long id(IndexRun run) {
        return run.segment().segmentId();
    }
}
