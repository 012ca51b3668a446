package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Seals virtual segments and allocates more, in one step that is safe to repeat. It is also how a recovery commits its
 * verdict. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param seals a length of 0 drops the segment from the chain
 * @param after the highest segment id that the broker knows
 * @param wanted how many open segments there should be above {@code after}
 * @param avoid backups that failed the broker lately, to be chosen only when too few others are left for the fewest
 *     replicas that the log allows
 */
public record AdvanceLog(int logId, int epoch, List<Seal> seals, long after, int wanted, int[] avoid)
        implements Request<AdvanceLog.Result> {
    /** For how long after a failure a broker names the backup in {@code avoid}. The leader remembers it for longer. */
    public static final int AVOID_MILLIS = 5000;

    /**
     * A segment's final length.
     *
     * @param synced the backups known to have that much on disk. One that was no replica becomes one, and the other
     *     replicas stay, but count as copies only once repair has verified them.
     * @param lossy whether acknowledged entries may have lain beyond the length
     */
    public record Seal(long segmentId, int length, int[] synced, boolean lossy) {
        public static Seal empty(long segmentId) {
            return new Seal(segmentId, 0, new int[0], false);
        }
    }

    /**
     * How often a log may have lost entries.
     *
     * @param floor where its lanes jump to: a multiple of {@link #OFFSETS_PER_LOSS} above the last floor, and above the
     *     offset at which any lane had arrived
     * @param lastStreamId the highest that had been given out at the latest loss; later streams have lost nothing
     */
    public record Losses(int count, long floor, long lastStreamId) {
        /** More than one lane can take: thirty years of a million records a second. */
        public static final long OFFSETS_PER_LOSS = 1_000_000_000_000_000L;
    }

    /**
     * The seals are committed.
     *
     * @param allocated every open segment above {@code after}, in order
     * @param shortfall why there are fewer than wanted, or empty
     * @param checkpoint where replay starts; its segment may have been dropped from the chain
     */
    public record Result(
            List<VirtualSegment> allocated,
            String shortfall,
            List<NodeAddress> nodes,
            LogPosition checkpoint,
            Losses losses) {}
}
