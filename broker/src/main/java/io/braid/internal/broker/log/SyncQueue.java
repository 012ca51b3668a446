package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntHashSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs actions, in order, once the log is on disk up to a point.
 *
 * <p>The coordinator learns of a sealed length or a checkpoint only through here. What it has committed can therefore
 * not be taken by a power failure, which leaves every such loss in the open segments, where recovery looks for it.
 */
final class SyncQueue {
    private static final Logger LOG = LoggerFactory.getLogger(SyncQueue.class);

    /** Generous, because a replica that is left out of a seal is verified by repair, which adds to its disk's load. */
    private static final long GRACE_MILLIS = 5000;

    private record Point(VirtualSegment segment, Consumer<int[]> then) {}

    private final Tenure tenure;
    private final Backoff backoff;
    private final ArrayDeque<Point> points = new ArrayDeque<>();

    /** Backups that outlasted a grace period and have synced nothing since. They get no second one. */
    private final IntHashSet late = new IntHashSet();

    SyncQueue(Tenure tenure) {
        this.tenure = tenure;
        this.backoff = tenure.newBackoff();
    }

    /**
     * Waits for {@code segment}, up to its length, on every replica that answers and on one at least. Once half of them
     * have it, the rest get a grace period. {@code then} gets those that have synced it.
     */
    void add(VirtualSegment segment, Consumer<int[]> then) {
        points.add(new Point(segment, then));
        if (points.size() == 1) {
            askReplicas(false);
        }
    }

    private void askReplicas(boolean evenIfDown) {
        new Round(points.element()).ask(evenIfDown);
    }

    /** One question to each replica. */
    private final class Round {
        private final Point point;
        private final IntArrayList synced = new IntArrayList();
        private final IntArrayList unanswered = new IntArrayList();
        private Loop.@Nullable Timer grace;
        private int beyondHope;
        private boolean over;

        Round(Point point) {
            this.point = point;
        }

        void ask(boolean evenIfDown) {
            VirtualSegment segment = point.segment;
            for (int nodeId : segment.replicas()) {
                if (evenIfDown || !tenure.core().peers().isDown(nodeId)) {
                    unanswered.addInt(nodeId);
                }
            }
            AwaitSync request = new AwaitSync(tenure.logId(), segment.segmentId(), segment.length());
            for (int nodeId : unanswered.toIntArray()) {
                tenure.backupReader(nodeId).call(request, done -> onSynced(nodeId), failure -> {
                    beyondHope += failure.is(ErrorCode.DAMAGED) || failure.is(ErrorCode.DISK_FAILED) ? 1 : 0;
                    unanswered.removeInt(nodeId);
                    judge();
                });
            }
            judge();
        }

        private void onSynced(int nodeId) {
            late.remove(nodeId);
            synced.addInt(nodeId);
            unanswered.removeInt(nodeId);
            judge();
        }

        private void judge() {
            if (over || synced.size() < unanswered.size()) {
                return;
            }
            if (late.containsAll(unanswered)) {
                finish();
            } else if (grace == null) {
                grace = tenure.schedule(GRACE_MILLIS, () -> {
                    late.addAll(unanswered);
                    finish();
                });
            }
        }

        private void finish() {
            over = true;
            if (grace != null) {
                grace.cancel();
            }
            if (beyondHope == point.segment.replicas().length) {
                LOG.warn("No replica of log {} has all that it confirmed. Recovering what is left.", tenure.logId());
                tenure.insist(new Resign(tenure.logId(), tenure.epoch()), done -> tenure.end());
            } else if (synced.isEmpty()) {
                backoff.retry(tenure.guard(() -> askReplicas(true)));
            } else {
                backoff.reset();
                point.then.accept(synced.toIntArray());
                points.remove();
                if (!points.isEmpty()) {
                    askReplicas(false);
                }
            }
        }
    }
}
