package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Keeps a member alive, tells what has changed on its side, and waits for changes to its share. A new one ends the wait
 * of the one before. The member may read until its session time has passed since it <em>sent</em> one that was taken.
 * Fails with {@link ErrorCode#MEMBER_FENCED} when it is no member any more.
 *
 * @param epoch of the log, so that nothing which was meant for an earlier owner counts
 * @param sequence counts up by one
 * @param lastCommit the sequence of the last {@link CommitOffsets} that the member no longer waits for
 * @param claims empty, or one after any failure. Only once that is taken may changes follow.
 */
public record MemberHeartbeat(
        int logId,
        String consumerGroup,
        long memberId,
        int epoch,
        long sequence,
        long lastCommit,
        List<Claims> claims,
        Changes changes,
        int waitMillis)
        implements ConsumerGroupRequest<MemberHeartbeat.Result> {
    /**
     * All that the member holds.
     *
     * @param ranges those that it has been given and has not committed to their ends
     * @param readingLaneIds the lanes of which it is still reading one
     */
    public record Claims(long[] laneIds, List<OffsetRange> ranges, long[] readingLaneIds) {}

    /**
     * What is new on the member's side.
     *
     * @param offers streams that it subscribes to. The member matches its own patterns, so that no core runs them.
     * @param offeredAll whether it has offered all that existed when it last looked
     * @param released lanes that it reads no more, and whose last commit has been answered
     * @param backlogs of its lanes, in shared mode
     * @param finished lanes of which it has read its range, and can take another
     */
    public record Changes(
            List<Offer> offers,
            boolean offeredAll,
            long[] deletedStreamIds,
            long[] released,
            List<Backlog> backlogs,
            long[] finished) {
        public static final Changes NONE =
                new Changes(List.of(), false, new long[0], new long[0], List.of(), new long[0]);
    }

    public record Offer(String stream, long streamId, int lanes) {}

    /** The offsets at which some consecutive groups of a lane begin, and the end of the last so far. */
    public record Backlog(long laneId, long[] firstOffsets, long endOffset) {}

    /** A lane, with its committed offset or {@link #NO_OFFSET}. In shared mode its holder reports its backlog. */
    public record Grant(String stream, long laneId, long offset) {
        public static final long NO_OFFSET = -1;
    }

    /**
     * Unless it is {@code taken}, the heartbeat has changed nothing, and claims must follow with this {@code epoch}.
     */
    public record Result(boolean taken, int epoch, List<Grant> granted, long[] revoked, List<OffsetRange> ranges) {
        public static Result notTaken(int epoch) {
            return new Result(false, epoch, List.of(), new long[0], List.of());
        }

        public boolean hasNews() {
            return !granted.isEmpty() || revoked.length > 0 || !ranges.isEmpty();
        }
    }
}
