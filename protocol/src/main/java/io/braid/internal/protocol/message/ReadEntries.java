package io.braid.internal.protocol.message;

/**
 * Reads whole, verified entries of a replica from {@code position} on, as the response's payload: at least one, none
 * past {@code limit}, and no more than {@code maxBytes} unless the first is larger. Fails with
 * {@link ErrorCode#DAMAGED} when the first is missing or not intact.
 */
public record ReadEntries(int logId, long segmentId, int position, int limit, int maxBytes) implements Request<Done> {}
