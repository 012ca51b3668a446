package io.braid.internal.protocol.message;

/** A member of a consumer group, as it joined. */
public record MemberRow(long memberId, String name, boolean shared, int sessionMillis) {}
