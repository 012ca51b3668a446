package io.braid.internal.broker.read;

/** What a search looks for: the first chunk that ends after an offset, and reaches a timestamp and a group. */
record Target(long offset, long timestamp, int group) {
    private static final long ANY_TIME = Long.MIN_VALUE;

    static Target atOffset(long offset) {
        return new Target(offset, ANY_TIME, 0);
    }

    static Target atTime(long timestamp) {
        return new Target(0, timestamp, 0);
    }

    static Target atGroup(int group) {
        return new Target(0, ANY_TIME, group);
    }

    /** Whether it is the first chunk of a lane that starts there. */
    boolean isStart(long startOffset) {
        return offset <= startOffset && timestamp == ANY_TIME && group == 0;
    }
}
