package io.braid.internal.protocol.message;

/**
 * Reads ranges of whole, verified entries of a replica, one after the other, as the response's payload. They take no
 * more than {@link io.braid.internal.protocol.Limits#MAX_READ_BYTES}, unless they are one entry. Fails with
 * {@link ErrorCode#DAMAGED} when any is missing or not intact.
 */
public record ReadRanges(int logId, long segmentId, int[] positions, int[] lengths) implements Request<Done> {}
