package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.agrona.collections.IntArrayList;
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

    private record Point(VirtualSegment segment, Consumer<int[]> then) {}

    private final Tenure tenure;
    private final Backoff backoff;
    private final ArrayDeque<Point> points = new ArrayDeque<>();
    private final IntArrayList synced = new IntArrayList();
    private int unanswered;
    private int beyondHope;

    SyncQueue(Tenure tenure) {
        this.tenure = tenure;
        this.backoff = tenure.newBackoff();
    }

    /**
     * Waits for {@code segment}, up to its length, on every replica that answers and on one at least. {@code then} gets
     * those that have synced it.
     */
    void add(VirtualSegment segment, Consumer<int[]> then) {
        points.add(new Point(segment, then));
        if (points.size() == 1) {
            askReplicas(false);
        }
    }

    private void askReplicas(boolean evenIfDown) {
        VirtualSegment segment = points.element().segment;
        synced.clear();
        beyondHope = 0;
        unanswered = 1;
        for (int nodeId : segment.replicas()) {
            if (evenIfDown || !tenure.core().peers().isDown(nodeId)) {
                unanswered++;
                tenure.backupReader(nodeId)
                        .call(
                                new AwaitSync(tenure.logId(), segment.segmentId(), segment.length()),
                                done -> {
                                    synced.addInt(nodeId);
                                    onAnswer();
                                },
                                failure -> {
                                    beyondHope +=
                                            failure.is(ErrorCode.DAMAGED) || failure.is(ErrorCode.DISK_FAILED) ? 1 : 0;
                                    onAnswer();
                                });
            }
        }
        onAnswer();
    }

    private void onAnswer() {
        if (--unanswered > 0) {
            return;
        }
        Point point = points.element();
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
