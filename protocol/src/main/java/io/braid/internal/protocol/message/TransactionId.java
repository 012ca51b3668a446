package io.braid.internal.protocol.message;

/** One transaction. A producer counts its own from 1, so a late message can never be taken for the next one's. */
public record TransactionId(long producerId, long number) {}
