package io.braid.internal.broker.clean;

import io.braid.internal.broker.chore.Chore;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Checkpointer;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Looks through a log's lanes once per interval, and has the links surveyed in which some are due or were removed. A
 * log in which nothing can expire costs nothing.
 */
public final class Expirer implements Chore {
    private static final int LANES_PER_TURN = 8192;
    private static final int SURVEYS_PER_TURN = 64;

    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final LaneFollower follower;
    private final Checkpointer checkpointer;
    private final Tallies tallies;

    /** The lanes that are due, by the place of the link in which each may start. */
    private final NavigableMap<Long, List<Lane>> due = new TreeMap<>();

    /** Lanes whose earlier spans are to go, and lanes of which nothing is left here. */
    private final List<Lane> outgrown = new ArrayList<>();

    private final List<Lane> spent = new ArrayList<>();
    private final List<Long> failedPlaces = new ArrayList<>();
    private long scannedNanos;
    private long scannedChanges = -1;
    private boolean mortal;

    public Expirer(
            Tenure tenure,
            Lanes lanes,
            VirtualLog log,
            LaneFollower follower,
            Checkpointer checkpointer,
            Tallies tallies) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.log = log;
        this.follower = follower;
        this.checkpointer = checkpointer;
        this.tallies = tallies;
        this.scannedNanos = tenure.core().loop().nanoTime();
    }

    @Override
    public void step(Reply<Boolean> reply) {
        if (log.stall() != null) {
            reply.ok(false);
        } else if (!due.isEmpty()) {
            Map.Entry<Long, List<Lane>> first = due.pollFirstEntry();
            survey(first.getKey(), first.getValue(), reply);
        } else if (!outgrown.isEmpty() || !spent.isEmpty()) {
            follower.dropSpans(take(outgrown), take(spent), () -> reply.ok(true));
        } else if (tenure.core().loop().nanoTime() - scannedNanos
                >= tenure.core().config().cleanerInterval().toNanos()) {
            // Ahead of the stale links, which after a change of owner are the whole history.
            scan(reply);
        } else if (!tallies.stalePlaces().isEmpty()) {
            survey(tallies.stalePlaces().first(), List.of(), reply);
        } else {
            reply.ok(false);
        }
    }

    /** Each swap waits for a sync, so it should find many links surveyed. */
    @Override
    public int stepsPerTurn() {
        return SURVEYS_PER_TURN;
    }

    private void scan(Reply<Boolean> reply) {
        tallies.stalePlaces().addAll(failedPlaces);
        failedPlaces.clear();
        List<Lane> all = mortal || scannedChanges != lanes.changes() ? lanes.snapshot() : List.of();
        scannedChanges = lanes.changes();
        mortal = false;
        scan(all.iterator(), reply);
    }

    private void scan(Iterator<Lane> rest, Reply<Boolean> reply) {
        long nowMillis = tenure.core().loop().currentTimeMillis();
        for (int i = 0; i < LANES_PER_TURN && rest.hasNext(); i++) {
            Lane lane = rest.next();
            if (!lane.isRemoved()) {
                examine(lane, nowMillis);
            }
        }
        if (rest.hasNext()) {
            tenure.schedule(1, () -> scan(rest, reply));
        } else {
            finishScan(reply);
        }
    }

    private void finishScan(Reply<Boolean> reply) {
        scannedNanos = tenure.core().loop().nanoTime();
        if (tallies.hasRemovals()) {
            Runnable makeStale = tallies.noteRemovals();
            log.whenDurable(Reply.of(
                    done -> {
                        makeStale.run();
                        reply.ok(true);
                    },
                    failure -> {
                        makeStale.run();
                        reply.fail(failure);
                    }));
        } else {
            reply.ok(
                    !due.isEmpty() || !spent.isEmpty() || !tallies.stalePlaces().isEmpty());
        }
    }

    private void examine(Lane lane, long nowMillis) {
        mortal |= lane.terms().retentionMillis() > 0 || lane.terms().retentionBytes() > 0;
        if (lane.isDue(nowMillis)) {
            mortal = true;
            queue(lane);
        } else if (lane.hasMoved() && !lane.hasEarlierSpans() && lane.startOffset() == lane.nextOffset()) {
            spent.add(lane);
        }
    }

    private void queue(Lane lane) {
        int index = log.chain().indexFrom(lane.firstSegmentId());
        if (index < log.chain().size()) {
            due.computeIfAbsent(log.chain().get(index).place(), place -> new ArrayList<>())
                    .add(lane);
        }
    }

    private void survey(long place, List<Lane> starting, Reply<Boolean> reply) {
        int index = log.chain().indexFrom(place);
        boolean stale = tallies.stalePlaces().remove(place);
        if (index == log.chain().size()) {
            reply.ok(true);
            return;
        }
        long surveyedPlace = log.chain().get(index).place();
        long nowMillis = tenure.core().loop().currentTimeMillis();
        Consumer<Done> onSurveyed = done -> {
            for (Lane lane : starting) {
                if (lane.isDue(nowMillis) && lane.firstSegmentId() > surveyedPlace) {
                    queue(lane);
                } else if (lane.isDue(nowMillis) && lane.hasEarlierSpans()) {
                    outgrown.add(lane);
                }
            }
            reply.ok(true);
        };
        new Survey(lanes, log.chain(), index, nowMillis)
                .run(tenure, starting, tallies, checkpointer, Reply.of(onSurveyed, failure -> {
                    if (stale) {
                        failedPlaces.add(place);
                    }
                    reply.fail(failure);
                }));
    }

    private static List<Lane> take(List<Lane> queued) {
        List<Lane> end = queued.subList(Math.max(0, queued.size() - ReleaseLanes.MAX_LANES), queued.size());
        List<Lane> taken = List.copyOf(end);
        end.clear();
        return taken;
    }
}
