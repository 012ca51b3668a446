package io.braid.internal.broker.clean;

import io.braid.internal.broker.core.BrokerConfig;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.SwapSegments;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Chooses links to rewrite. Copying is put off while it would free little, since what is kept may soon expire too, but
 * never so long that a log holds more garbage than data, or past the deadline.
 */
final class Policy {
    private static final int MAX_MERGED_BYTES = 64 << 20;
    private static final int SMALL_LINKS_TO_MERGE = 8;
    private static final int LEAST_PART_WHEN_FULL = 100;

    private final Chain chain;
    private final Tallies tallies;
    private final int targetBytes;
    private final long overdueMillis;
    private final boolean full;
    private final boolean wasteful;

    Policy(BrokerConfig config, VirtualLog log, Tallies tallies, long nowMillis) {
        this.chain = log.chain();
        this.tallies = tallies;
        this.targetBytes = Math.min(MAX_MERGED_BYTES, config.virtualSegmentBytes());
        // The other half is for the work itself, and for backups to hear of it.
        this.overdueMillis = nowMillis - config.cleanerDeadline().toMillis() / 2;
        this.full = log.isFull();
        long kept = 0;
        long garbage = 0;
        for (int i = 0; i < chain.size(); i++) {
            kept += kept(i);
            garbage += chain.get(i).length() - kept(i);
        }
        this.wasteful = garbage > kept / 2 + targetBytes;
    }

    /** Whether the link is worth rewriting for its own sake. */
    boolean wants(int index) {
        VirtualSegment link = chain.get(index);
        long kept = kept(index);
        return tallies.deadSinceMillis(link) <= overdueMillis
                || 8 * kept <= link.length()
                || (wasteful && 2 * kept <= link.length())
                || (full && 8 * kept <= 7L * link.length());
    }

    /** Neighbours to be made one, or none. {@code allowed} says which links may be touched. */
    List<VirtualSegment> choose(IntPredicate allowed) {
        int smallInARow = 0;
        for (int i = 0; i < chain.size(); i++) {
            smallInARow = allowed.test(i) && isSmall(i) ? smallInARow + 1 : 0;
            if (allowed.test(i) && wants(i)) {
                return around(i, allowed);
            }
            if (smallInARow == SMALL_LINKS_TO_MERGE) {
                return around(i + 1 - SMALL_LINKS_TO_MERGE, allowed);
            }
        }
        return full ? lastResort(allowed) : List.of();
    }

    /** On full disks any room is worth its copying, unless a retention frees only crumbs of a link. */
    private List<VirtualSegment> lastResort(IntPredicate allowed) {
        return IntStream.range(0, chain.size())
                .filter(allowed)
                .filter(index -> tallies.deadSinceMillis(chain.get(index)) != Tallies.NEVER)
                .mapToObj(chain::get)
                .max(Comparator.comparingInt(link -> link.length() - tallies.keptBytes(link)))
                .filter(link -> link.length() - tallies.keptBytes(link) >= link.length() / LEAST_PART_WHEN_FULL)
                .stream()
                .toList();
    }

    /** An earlier link joins only if it is not much larger, so that no byte is copied more than a few times. */
    private List<VirtualSegment> around(int seed, IntPredicate allowed) {
        int first = seed;
        int end = seed + 1;
        long bytes = kept(seed);
        while (end < chain.size() && fits(end, bytes, end - first, allowed) && (isSmall(end) || wants(end))) {
            bytes += kept(end++);
        }
        while (first > 0
                && fits(first - 1, bytes, end - first, allowed)
                && isSmall(first - 1)
                && kept(first - 1) <= Math.max(2 * bytes, targetBytes / 64)) {
            bytes += kept(--first);
        }
        return IntStream.range(first, end).mapToObj(chain::get).toList();
    }

    private boolean fits(int index, long bytes, int links, IntPredicate allowed) {
        return allowed.test(index) && bytes + kept(index) <= targetBytes && links < SwapSegments.MAX_REPLACED;
    }

    private boolean isSmall(int index) {
        return kept(index) <= targetBytes / SMALL_LINKS_TO_MERGE;
    }

    private int kept(int index) {
        return tallies.keptBytes(chain.get(index));
    }
}
