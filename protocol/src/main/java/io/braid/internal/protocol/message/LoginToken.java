package io.braid.internal.protocol.message;

/** A message of a SCRAM exchange, after the one in the {@link Hello}. */
public record LoginToken(byte[] bytes) {}
