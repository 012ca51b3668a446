package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.ArrayDeque;

/**
 * Runs actions, in order, once the log is on disk up to a point.
 *
 * <p>The coordinator learns of a sealed length or a checkpoint only through here. What it has committed can therefore
 * not be taken by a power failure, which leaves every such loss in the open segments, where recovery looks for it.
 */
final class SyncQueue {
    private record Point(VirtualSegment segment, Runnable then) {}

    private final Tenure tenure;
    private final Backoff backoff;
    private final ArrayDeque<Point> points = new ArrayDeque<>();
    private int unanswered;
    private boolean synced;

    SyncQueue(Tenure tenure) {
        this.tenure = tenure;
        this.backoff = tenure.newBackoff();
    }

    /** Waits for {@code segment}, up to its length, on every replica that answers and on one at least. */
    void add(VirtualSegment segment, Runnable then) {
        points.add(new Point(segment, then));
        if (points.size() == 1) {
            askReplicas();
        }
    }

    private void askReplicas() {
        VirtualSegment segment = points.element().segment;
        unanswered = segment.replicas().length;
        synced = false;
        for (int nodeId : segment.replicas()) {
            tenure.backupReader(nodeId)
                    .call(
                            new AwaitSync(tenure.logId(), segment.segmentId(), segment.length()),
                            done -> onAnswer(true),
                            failure -> onAnswer(false));
        }
    }

    private void onAnswer(boolean hasSynced) {
        synced |= hasSynced;
        if (--unanswered > 0) {
            return;
        }
        if (!synced) {
            backoff.retry(tenure.guard(this::askReplicas));
            return;
        }
        backoff.reset();
        points.element().then.run();
        points.remove();
        if (!points.isEmpty()) {
            askReplicas();
        }
    }
}
