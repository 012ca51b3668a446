package io.braid.internal.broker.recovery;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.message.WatchLogs;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a log from wherever its last owner left it to a sealed chain and the state of its lanes. A new log takes the
 * same path, with nothing to find.
 *
 * <p>Nothing is decided before the verdict is committed, so a recovery may be killed or started over at any step.
 */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** A log that is ready for writes, with its index, and what of it had to be replayed. */
    public record Recovered(VirtualLog log, List<IndexRun> index, LogPosition checkpoint, long replayedBytes) {}

    private final Tenure tenure;
    private final WatchLogs.Assignment terms;
    private final Lanes lanes;
    private final GroupStore groupStore;
    private final LaneFollower follower;
    private final Consumer<Recovered> onRecovered;
    private final Obstacles obstacles;
    private final long startNanos;

    public Recovery(
            Tenure tenure,
            WatchLogs.Assignment terms,
            Lanes lanes,
            GroupStore groupStore,
            LaneFollower follower,
            Consumer<Recovered> onRecovered) {
        this.tenure = tenure;
        this.terms = terms;
        this.lanes = lanes;
        this.groupStore = groupStore;
        this.follower = follower;
        this.onRecovered = onRecovered;
        this.obstacles = new Obstacles(tenure);
        this.startNanos = tenure.core().loop().nanoTime();
    }

    public void start() {
        tenure.insist(new DescribeLog(tenure.logId(), tenure.epoch()), log -> {
            tenure.core().peers().learn(log.nodes());
            List<VirtualSegment> open =
                    log.chain().stream().filter(segment -> !segment.isSealed()).toList();
            Consumer<Failure> startOver = failure -> obstacles.retry(failure, this::start);
            Settlement settlement =
                    new Settlement(tenure, terms, log.backups(), seals -> commit(log, seals), startOver);
            new Fencing(tenure, terms.durability(), open, settlement::run, startOver).run();
        });
    }

    private void commit(DescribeLog.Result log, List<AdvanceLog.Seal> seals) {
        List<VirtualSegment> segments = log.chain();
        Chain chain = new Chain();
        Iterator<AdvanceLog.Seal> verdict = seals.iterator();
        for (VirtualSegment segment : segments) {
            chain.extend(
                    segment,
                    segment.isSealed() ? segment.length() : verdict.next().length());
        }
        long highestId =
                segments.isEmpty() ? 0 : segments.get(segments.size() - 1).place();
        AdvanceLog request = new AdvanceLog(
                tenure.logId(), tenure.epoch(), seals, highestId, VirtualLog.segmentsAhead(), new int[0]);
        tenure.insist(request, committed -> {
            if (seals.stream().anyMatch(AdvanceLog.Seal::lossy)) {
                LOG.error(
                        "Log {} may have lost its last records, because no replica can vouch for them. Its lanes jump"
                                + " ahead, and readers are told.",
                        tenure.logId());
            }
            tenure.core().peers().learn(committed.nodes());
            // Listed only now, when the last owner can write no more, the lanes include all that it knew.
            follower.load(() -> replay(chain, log.index(), committed, highestId));
        });
    }

    private void replay(Chain chain, List<IndexRun> index, AdvanceLog.Result committed, long highestOldId) {
        new Replay(tenure, chain, lanes, groupStore, obstacles).run(committed.checkpoint(), replayedBytes -> {
            tenure.core().meters().replayedBytes.increment((double) replayedBytes);
            long nanos = tenure.core().loop().nanoTime() - startNanos;
            if (tenure.epoch() > 1) {
                tenure.core().meters().recoveryTime.record(nanos, TimeUnit.NANOSECONDS);
            }
            lanes.jumpPast(committed.losses());
            LOG.info(
                    "Serving log {} at epoch {}, after {} ms and a replay of {}.",
                    tenure.logId(),
                    tenure.epoch(),
                    TimeUnit.NANOSECONDS.toMillis(nanos),
                    Units.formatBytes(replayedBytes));
            VirtualLog log = new VirtualLog(tenure, terms.durability(), chain, committed.allocated(), highestOldId);
            onRecovered.accept(new Recovered(log, index, committed.checkpoint(), replayedBytes));
            follower.resume();
        });
    }
}
