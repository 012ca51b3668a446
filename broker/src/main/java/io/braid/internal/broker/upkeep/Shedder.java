package io.braid.internal.broker.upkeep;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives some of a log's lanes to another log. Each batch is stopped, becomes durable, and is released with its state in
 * one command. Should this broker fail meanwhile, the next owner finds each lane either moved or as it was.
 */
public final class Shedder {
    private static final Logger LOG = LoggerFactory.getLogger(Shedder.class);
    private static final int SAMPLE_MILLIS = 500;

    /** Keeps a batch within one entry of the coordinator's log. */
    private static final int MAX_BATCH_BYTES = 2 << 20;

    private static final int ROW_BYTES = 48;

    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final LaneFollower follower;
    private final ArrayDeque<Lane> chosen = new ArrayDeque<>();
    private @Nullable Reply<ShedLanes.Result> reply;
    private int sequence;
    private int moved;

    public Shedder(Tenure tenure, Lanes lanes, VirtualLog log, LaneFollower follower) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.log = log;
        this.follower = follower;
        tenure.onEnd(() -> finish(Tenure.notOwner(tenure.logId())));
    }

    public void shed(ShedLanes request, Reply<ShedLanes.Result> answer) {
        if (request.epoch() != tenure.epoch() || reply != null) {
            answer.fail(ErrorCode.UNAVAILABLE.because("Log " + tenure.logId() + " is changing hands or moving lanes."));
            return;
        }
        reply = answer;
        moved = 0;
        List<Lane> active = lanes.snapshot();
        active.removeIf(Lane::hasMoved);
        for (int i = 1; i < active.size(); i++) {
            Collections.swap(active, i, tenure.core().loop().random().nextInt(i + 1));
        }
        long[] before = active.stream().mapToLong(Lane::appendedBytes).toArray();
        tenure.schedule(request.byTraffic() ? SAMPLE_MILLIS : 0, () -> {
            long[] weights = new long[before.length];
            Arrays.setAll(weights, i -> request.byTraffic() ? active.get(i).appendedBytes() - before[i] : 1);
            choose(active, weights, request);
            releaseNext(request.targetLogId());
        });
    }

    /** Lanes that were quiet in the sample go in the same proportion, since most may write less often than that. */
    private void choose(List<Lane> active, long[] weights, ShedLanes request) {
        long wanted = LongStream.of(weights).sum() * request.permille() / 1000;
        long quiet = LongStream.of(weights).filter(weight -> weight == 0).count() * request.permille() / 1000;
        for (int i = 0; i < weights.length; i++) {
            Lane lane = active.get(i);
            if (lane.terms().sealed() || lane.hasOpenTransaction() || lane.hasSpanIn(request.targetLogId())) {
                continue;
            }
            if (weights[i] == 0 ? quiet-- > 0 : weights[i] < 2 * wanted) {
                wanted -= weights[i];
                chosen.add(lane);
            }
        }
    }

    private void releaseNext(int targetLogId) {
        List<Lane> batch = new ArrayList<>();
        List<LaneHandover> handovers = new ArrayList<>();
        long bytes = 0;
        while (!chosen.isEmpty() && batch.size() < ReleaseLanes.MAX_LANES && bytes < MAX_BATCH_BYTES) {
            Lane lane = chosen.remove();
            LaneHandover handover = lanes.handOver(lane);
            long size = ROW_BYTES
                    + handover.producers().stream()
                            .mapToLong(row -> ROW_BYTES + (long) Long.BYTES * row.runs().length)
                            .sum();
            if (!lane.isRemoved() && !lane.hasOpenTransaction() && size <= MAX_BATCH_BYTES) {
                lane.setStopped(true);
                batch.add(lane);
                handovers.add(handover);
                bytes += size;
            }
        }
        if (batch.isEmpty()) {
            LOG.info("Log {} has given {} lanes to log {}.", tenure.logId(), moved, targetLogId);
            finish(null);
            return;
        }
        ReleaseLanes release = new ReleaseLanes(tenure.logId(), tenure.epoch(), ++sequence, targetLogId, handovers);
        Runnable onReleased = () -> {
            restart(batch);
            releaseNext(targetLogId);
        };
        log.whenDurable(Reply.of(
                done -> tenure.insist(release, released -> follower.reach(released.lanesVersion(), onReleased)),
                failure -> {
                    restart(batch);
                    finish(failure);
                }));
    }

    private void restart(List<Lane> batch) {
        for (Lane lane : batch) {
            lane.setStopped(false);
            moved += lane.hasMoved() ? 1 : 0;
        }
    }

    private void finish(@Nullable Failure failure) {
        Reply<ShedLanes.Result> waiting = reply;
        reply = null;
        chosen.clear();
        if (waiting != null && failure != null) {
            waiting.fail(failure);
        } else if (waiting != null) {
            waiting.ok(new ShedLanes.Result(moved));
        }
    }
}
