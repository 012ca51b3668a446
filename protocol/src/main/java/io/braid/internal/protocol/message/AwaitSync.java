package io.braid.internal.protocol.message;

/** Waits until a backup has synced the first {@code length} bytes of a replica, without hurrying it. */
public record AwaitSync(int logId, long segmentId, int length) implements Request<Done> {
    /** The longest sync window that a backup may have. */
    public static final int MAX_WINDOW_MILLIS = 10_000;

    @Override
    public int waitMillis() {
        return MAX_WINDOW_MILLIS;
    }
}
