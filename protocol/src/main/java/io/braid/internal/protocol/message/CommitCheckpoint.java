package io.braid.internal.protocol.message;

/**
 * A complete, synced checkpoint lies between {@code start} and {@code end}. A loss between the two voids it, and replay
 * then starts at the beginning of the log. One before the log's present checkpoint changes nothing. Fails with
 * {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param lanesVersion the owner has seen the changes of lanes up to this one, so removals can be forgotten
 */
public record CommitCheckpoint(int logId, int epoch, LogPosition start, LogPosition end, long lanesVersion)
        implements Request<Done> {}
