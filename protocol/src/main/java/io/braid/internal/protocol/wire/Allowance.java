package io.braid.internal.protocol.wire;

/** How many items the lists of one message may have together. Each takes far more of the heap than of the wire. */
final class Allowance {
    private final int limit;
    private int left;

    Allowance(int limit) {
        this.limit = limit;
        this.left = limit;
    }

    /** Returns {@code count}. */
    int take(int count) {
        if (count > left) {
            throw new MalformedException("it lists more than the " + limit + " items that a request may have");
        }
        left -= count;
        return count;
    }
}
