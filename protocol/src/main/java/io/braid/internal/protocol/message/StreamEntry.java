package io.braid.internal.protocol.message;

/** A stream as the coordinator lists it. Ids start at 1 and are never used twice. A sealed stream stays so. */
public record StreamEntry(String name, long streamId, StreamSpec spec, boolean sealed) {}
