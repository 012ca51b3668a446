package io.braid.internal.protocol.message;

/** A place between two entries of a log. */
public record LogPosition(long segmentId, int position) {
    /** Before every segment. */
    public static final LogPosition START = new LogPosition(0, 0);
}
