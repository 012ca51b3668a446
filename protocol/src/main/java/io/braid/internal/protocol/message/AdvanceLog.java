package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Seals virtual segments and allocates more, in one step that is safe to repeat. It is also how a recovery commits its
 * verdict. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param seals a length of 0 drops the segment from the chain
 * @param after the highest segment id that the broker knows
 * @param wanted how many open segments there should be above {@code after}
 * @param avoid backups that failed the broker lately, to be chosen only when there are no others
 */
public record AdvanceLog(int logId, int epoch, List<Seal> seals, long after, int wanted, int[] avoid)
        implements Request<AdvanceLog.Result> {
    public record Seal(long segmentId, int length) {}

    /**
     * The seals are committed.
     *
     * @param allocated every open segment above {@code after}, in order
     * @param shortfall why there are fewer than wanted, or empty
     */
    public record Result(List<VirtualSegment> allocated, String shortfall, List<NodeAddress> nodes) {}
}
