package io.braid.internal.protocol.message;

/**
 * A complete, synced checkpoint lies after {@code start}. One before the log's present checkpoint changes nothing.
 * Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param lanesVersion the owner has seen the changes of lanes up to this one, so removals can be forgotten
 */
public record CommitCheckpoint(int logId, int epoch, LogPosition start, long lanesVersion) implements Request<Done> {}
