package io.braid.internal.broker.recovery;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.List;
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

    /** A log that is ready for writes, and how much of it had to be replayed. */
    public record Recovered(VirtualLog log, long replayedBytes) {}

    private final Tenure tenure;
    private final Durability durability;
    private final Lanes lanes;
    private final LaneFollower follower;
    private final Consumer<Recovered> onRecovered;
    private final Obstacles obstacles;

    public Recovery(
            Tenure tenure, Durability durability, Lanes lanes, LaneFollower follower, Consumer<Recovered> onRecovered) {
        this.tenure = tenure;
        this.durability = durability;
        this.lanes = lanes;
        this.follower = follower;
        this.onRecovered = onRecovered;
        this.obstacles = new Obstacles(tenure);
    }

    public void start() {
        tenure.insist(new DescribeLog(tenure.logId(), tenure.epoch()), log -> {
            tenure.core().peers().learn(log.nodes());
            List<VirtualSegment> open =
                    log.chain().stream().filter(segment -> !segment.isSealed()).toList();
            Consumer<Failure> startOver = failure -> obstacles.retry(failure, this::start);
            new Fencing(tenure, open, startOver).run(tail -> {
                Verdict verdict = Verdict.of(tail);
                if (verdict.lostBytes()) {
                    LOG.error(
                            "Every replica of log {} has lost the end of what it had confirmed, as after a power"
                                    + " failure. The log goes on from the last entry that is left.",
                            tenure.logId());
                }
                new Settlement(tenure, tail, verdict, startOver).run(() -> commit(log, verdict));
            });
        });
    }

    private void commit(DescribeLog.Result log, Verdict verdict) {
        Chain chain = new Chain();
        long highestId =
                log.chain().stream().mapToLong(VirtualSegment::segmentId).max().orElse(0);
        for (VirtualSegment segment : log.chain()) {
            chain.extend(segment, segment.isSealed() ? segment.length() : verdict.length(segment.segmentId()));
        }
        AdvanceLog request = new AdvanceLog(
                tenure.logId(), tenure.epoch(), verdict.seals(), highestId, VirtualLog.segmentsAhead(), new int[0]);
        tenure.insist(request, advanced -> {
            tenure.core().peers().learn(advanced.nodes());
            // Listed only now, when the last owner can write no more, the lanes include all that it knew.
            follower.start(() -> new Replay(tenure, chain, lanes, obstacles).run(log.checkpoint(), replayedBytes -> {
                LOG.debug(
                        "Recovered log {} at epoch {}, replaying {} bytes.",
                        tenure.logId(),
                        tenure.epoch(),
                        replayedBytes);
                onRecovered.accept(new Recovered(
                        new VirtualLog(tenure, durability, chain, advanced.allocated(), highestId), replayedBytes));
            }));
        });
    }
}
