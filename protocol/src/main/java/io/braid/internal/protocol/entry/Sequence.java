package io.braid.internal.protocol.entry;

/** Arithmetic on a producer's sequence numbers, which count its records on one lane and wrap at 2^31. */
public final class Sequence {
    private Sequence() {}

    public static int add(int sequence, int records) {
        return (sequence + records) & Integer.MAX_VALUE;
    }

    /** How far {@code to} lies after {@code from}: negative when it lies before. */
    public static int distance(int from, int to) {
        return (to - from) << 1 >> 1;
    }
}
