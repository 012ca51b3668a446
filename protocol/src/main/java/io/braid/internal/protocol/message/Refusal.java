package io.braid.internal.protocol.message;

/** The failure of {@code count} items of a request, from the one at {@code index} on. */
public record Refusal(int index, int count, Failure failure) {}
