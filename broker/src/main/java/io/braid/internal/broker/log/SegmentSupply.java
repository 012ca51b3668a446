package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a few virtual segments allocated ahead, so that rolling never waits on the coordinator, and reports the sealed
 * lengths of used ones with the same requests.
 *
 * <p>A spare is unfit when the coordinator has retired it, or one of its backups has failed since it was allocated. It
 * is given back once a later one is fit, and used only when the coordinator has nothing better. While the coordinator
 * is out of reach, a spare with a failed backup is kept until that backup answers again.
 */
final class SegmentSupply {
    static final int AHEAD = 4;

    private static final Logger LOG = LoggerFactory.getLogger(SegmentSupply.class);
    private static final long AVOID_NANOS = TimeUnit.MILLISECONDS.toNanos(AdvanceLog.AVOID_MILLIS);

    /** When a backup last failed, and the newest segment that had been allocated by then. */
    private record Suspicion(long atNanos, long throughSegmentId) {}

    private final Tenure tenure;
    private final Runnable onSupply;
    private final Backoff backoff;
    private final ArrayDeque<VirtualSegment> spares = new ArrayDeque<>();
    private final List<AdvanceLog.Seal> unreported = new ArrayList<>();
    private final LongHashSet inUse = new LongHashSet();
    private final Map<Integer, Suspicion> suspects = new TreeMap<>();

    /** The suspects that have not answered since they failed. */
    private final Set<Integer> failed = new TreeSet<>();

    private final Set<Integer> probing = new TreeSet<>();
    private boolean unreachable;
    private long highestId;
    private long retiredThrough;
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
        ask();
        VirtualSegment next = null;
        if (fitSpares() == 0 && unreachable) {
            next = takeWithoutFailedBackup();
        } else if (fitSpares() > 0 || !shortage.isEmpty()) {
            next = spares.poll();
        }
        if (next != null) {
            inUse.add(next.segmentId());
        }
        ask();
        return next;
    }

    /** Whether it was taken, and the coordinator has yet to confirm its seal. */
    boolean isInUse(long segmentId) {
        return inUse.contains(segmentId);
    }

    /** Whether {@code open} is retired, and a fit spare is there to follow it. */
    boolean hasBetterThan(VirtualSegment open) {
        return open.segmentId() <= retiredThrough && fitSpares() > 0;
    }

    /** Why the last request for segments brought too few, or empty. */
    String shortage() {
        return shortage;
    }

    void seal(AdvanceLog.Seal seal) {
        unreported.add(seal);
        ask();
    }

    /** Steers the coming segments away from a backup. */
    void avoid(int nodeId) {
        failed.add(nodeId);
        suspects.put(nodeId, new Suspicion(tenure.core().loop().nanoTime(), highestId));
    }

    void retireThrough(long segmentId) {
        if (segmentId > retiredThrough) {
            retiredThrough = segmentId;
            ask();
            onSupply.run();
        }
    }

    private @Nullable VirtualSegment takeWithoutFailedBackup() {
        if (spares.stream().allMatch(this::hasFailedBackup)) {
            spares.forEach(this::probeFailedBackups);
            return null;
        }
        // Segments are used in order of id.
        while (hasFailedBackup(spares.element())) {
            unreported.add(AdvanceLog.Seal.empty(spares.remove().segmentId()));
        }
        return spares.remove();
    }

    private boolean hasFailedBackup(VirtualSegment spare) {
        return IntStream.of(spare.replicas()).anyMatch(failed::contains);
    }

    /** An empty write leaves nothing on a backup, so its failure does not cost the spare. */
    private void probeFailedBackups(VirtualSegment spare) {
        Replicate empty = new Replicate(tenure.logId(), tenure.epoch(), spare.segmentId(), 0, false, false);
        for (int nodeId : spare.replicas()) {
            if (failed.contains(nodeId) && probing.add(nodeId)) {
                tenure.backup(nodeId)
                        .call(
                                empty,
                                done -> {
                                    probing.remove(nodeId);
                                    failed.remove(nodeId);
                                    onSupply.run();
                                },
                                failure -> probing.remove(nodeId));
            }
        }
    }

    private boolean isFit(VirtualSegment spare) {
        return spare.segmentId() > retiredThrough
                && IntStream.of(spare.replicas())
                        .mapToObj(suspects::get)
                        .allMatch(suspicion -> suspicion == null || spare.segmentId() > suspicion.throughSegmentId);
    }

    private int fitSpares() {
        return (int) spares.stream().filter(this::isFit).count();
    }

    private void ask() {
        int fit = fitSpares();
        if (fit > 0) {
            spares.removeIf(spare -> !isFit(spare) && unreported.add(AdvanceLog.Seal.empty(spare.segmentId())));
        }
        if (asking || (unreported.isEmpty() && fit >= AHEAD)) {
            return;
        }
        asking = true;
        long now = tenure.core().loop().nanoTime();
        int[] avoid = suspects.entrySet().stream()
                .filter(suspect -> now - suspect.getValue().atNanos < AVOID_NANOS)
                .mapToInt(Map.Entry::getKey)
                .toArray();
        AdvanceLog request = new AdvanceLog(
                tenure.logId(), tenure.epoch(), List.copyOf(unreported), highestId, Math.max(0, AHEAD - fit), avoid);
        tenure.coordinator()
                .call(
                        request,
                        result -> {
                            unreported.subList(0, request.seals().size()).clear();
                            request.seals().forEach(seal -> inUse.remove(seal.segmentId()));
                            tenure.core().peers().learn(result.nodes());
                            add(result.allocated());
                            unreachable = false;
                            answered(result.shortfall());
                        },
                        failure -> {
                            unreachable = true;
                            answered(failure.message());
                        });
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
