package io.braid.internal.broker.index;

import io.braid.internal.broker.chore.Chore;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.rpc.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a log's index in step with its chain. A binary search serves a lane that is in every link, so nothing is
 * indexed until the log shows a lane that is not.
 */
public final class Indexer implements Chore {
    /** A link that cannot be read is passed over for so many intervals, and the others are indexed around it. */
    private static final int INTERVALS_SET_ASIDE = 30;

    /** With fewer chunks per link on average, a lane is likely to be missing from some. */
    private static final int DENSE_CHUNKS_PER_LINK = 4;

    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final Chain chain;
    private final Index index;
    private final Planner planner;
    private final Map<Long, Long> setAsideUntilNanos = new HashMap<>();
    private long examinedPlace;

    public Indexer(Tenure tenure, Lanes lanes, VirtualLog log, Index index) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.log = log;
        this.chain = log.chain();
        this.index = index;
        this.planner = new Planner(chain, index, link -> setAsideUntilNanos.containsKey(link.segmentId()));
    }

    @Override
    public void step(Reply<Boolean> reply) {
        planner.shrunk().forEach(index::discard);
        long[] droppedIds = index.takeDiscardedIds();
        if (droppedIds.length > 0) {
            commit(List.of(), droppedIds, reply);
            return;
        }
        long nowNanos = tenure.core().loop().nanoTime();
        setAsideUntilNanos.values().removeIf(until -> until - nowNanos <= 0);
        lookForSparseLanes();
        // The reserves of full disks are for the cleaner.
        boolean due = index.isWanted() && log.stall() == null && !log.isFull();
        List<Source> sources = due ? planner.nextSources() : List.of();
        if (sources.isEmpty()) {
            reply.ok(false);
        } else {
            Reply<IndexRun> onWritten = Reply.of(run -> add(run, reply), failure -> {
                if (failure.equals(RunWriter.TOO_MANY_LANES)) {
                    planner.stopAt(sources.get(0).level());
                }
                reply.fail(failure);
            });
            new RunWriter(tenure, lanes, sources, this::setAside, onWritten).start();
        }
    }

    private void lookForSparseLanes() {
        long place = chain.durableHead().segmentId();
        if (!index.isWanted() && chain.size() > Planner.SOURCES && place != examinedPlace) {
            examinedPlace = place;
            lanes.forEach(lane -> {
                if (!index.isWanted() && looksSparse(lane)) {
                    index.want();
                }
            });
        }
    }

    /** A lane that has fallen idle may write again. What this guess misses, the first search that suffers reports. */
    private boolean looksSparse(Lane lane) {
        if (lane.storedBytes() == 0 || lane.firstSegmentId() > lane.lastSegmentId()) {
            return false;
        }
        int last = chain.indexFrom(lane.lastSegmentId());
        long links = (long) last - chain.indexFrom(lane.firstSegmentId());
        boolean idle = last < chain.size() - Planner.SOURCES && !lane.hasMoved() && !lane.hasEnded();
        return idle || lane.storedBytes() < DENSE_CHUNKS_PER_LINK * links * lane.largestChunkBytes();
    }

    private void setAside(Source source) {
        IndexRun run = source.run();
        if (run != null) {
            index.discard(run);
        } else {
            long nanos = INTERVALS_SET_ASIDE
                    * tenure.core().config().cleanerInterval().toNanos();
            setAsideUntilNanos.put(
                    source.segment().segmentId(), tenure.core().loop().nanoTime() + nanos);
        }
    }

    /** The starts that let the run leave chunks out are on disk first, or a later owner would not find those. */
    private void add(IndexRun run, Reply<Boolean> reply) {
        log.whenDurable(Reply.of(done -> log.whenSynced(() -> commit(List.of(run), new long[0], reply)), reply::fail));
    }

    private void commit(List<IndexRun> added, long[] droppedIds, Reply<Boolean> reply) {
        tenure.insist(new CommitIndex(tenure.logId(), tenure.epoch(), added, droppedIds), result -> {
            if (result.done()) {
                added.forEach(index::add);
                reply.ok(true);
            } else {
                reply.fail(ErrorCode.UNAVAILABLE.because("The coordinator did not take a new index run."));
            }
        });
    }
}
