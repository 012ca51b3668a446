package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a few virtual segments allocated ahead, so that rolling never waits on the coordinator, and reports the sealed
 * lengths of used ones with the same requests.
 */
final class SegmentSupply {
    static final int AHEAD = 4;

    private static final Logger LOG = LoggerFactory.getLogger(SegmentSupply.class);
    private static final long AVOID_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Tenure tenure;
    private final Runnable onSupply;
    private final Backoff backoff;
    private final ArrayDeque<VirtualSegment> spares = new ArrayDeque<>();

    /** Spares that were allocated before one of their backups failed. They are older than all other spares. */
    private final ArrayDeque<VirtualSegment> doubtful = new ArrayDeque<>();

    private final List<AdvanceLog.Seal> unreported = new ArrayList<>();
    private final Map<Integer, Long> failedAtNanos = new TreeMap<>();
    private long highestId;
    private boolean asking;
    private String shortage = "";

    SegmentSupply(Tenure tenure, List<VirtualSegment> allocated, long highestId, Runnable onSupply) {
        this.tenure = tenure;
        this.onSupply = onSupply;
        this.backoff = tenure.newBackoff();
        this.highestId = highestId;
        add(allocated);
    }

    /** The segment to open next, or null when there is none yet. */
    @Nullable
    VirtualSegment take() {
        VirtualSegment next = spares.poll();
        if (next != null) {
            doubtful.forEach(skipped -> unreported.add(new AdvanceLog.Seal(skipped.segmentId(), 0)));
            doubtful.clear();
        } else if (!shortage.isEmpty()) {
            next = doubtful.poll();
        }
        ask();
        return next;
    }

    /** Why the last request for segments brought too few, or empty. */
    String shortage() {
        return shortage;
    }

    void seal(VirtualSegment sealed) {
        unreported.add(new AdvanceLog.Seal(sealed.segmentId(), sealed.length()));
        ask();
    }

    /** Steers the coming segments away from a backup. */
    void avoid(int nodeId) {
        failedAtNanos.put(nodeId, tenure.core().loop().nanoTime());
        while (!spares.isEmpty() && IntStream.of(spares.peek().replicas()).anyMatch(replica -> replica == nodeId)) {
            doubtful.add(spares.poll());
        }
    }

    private void ask() {
        if (asking || (unreported.isEmpty() && spares.size() >= AHEAD)) {
            return;
        }
        asking = true;
        long now = tenure.core().loop().nanoTime();
        failedAtNanos.values().removeIf(failedAt -> now - failedAt > AVOID_NANOS);
        AdvanceLog request = new AdvanceLog(
                tenure.logId(),
                tenure.epoch(),
                List.copyOf(unreported),
                highestId,
                Math.max(0, AHEAD - spares.size()),
                failedAtNanos.keySet().stream().mapToInt(Integer::intValue).toArray());
        tenure.coordinator()
                .call(
                        request,
                        result -> {
                            unreported.subList(0, request.seals().size()).clear();
                            tenure.core().peers().learn(result.nodes());
                            add(result.allocated());
                            answered(result.shortfall());
                        },
                        failure -> answered(failure.message()));
    }

    private void answered(String newShortage) {
        if (shortage.isEmpty() && !newShortage.isEmpty()) {
            LOG.info("Log {} has {} virtual segments left. {}", tenure.logId(), spares.size(), newShortage);
        }
        shortage = newShortage;
        Runnable askAgain = tenure.guard(() -> {
            asking = false;
            ask();
        });
        if (shortage.isEmpty()) {
            backoff.reset();
            askAgain.run();
        } else {
            backoff.retry(askAgain);
        }
        onSupply.run();
    }

    private void add(List<VirtualSegment> allocated) {
        for (VirtualSegment segment : allocated) {
            spares.add(segment);
            highestId = segment.segmentId();
        }
    }
}
