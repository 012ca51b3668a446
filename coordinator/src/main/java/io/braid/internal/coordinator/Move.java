package io.braid.internal.coordinator;

/**
 * A step towards balance.
 *
 * @param target the slot that the log is to have, or that of the log which is to get some of its lanes
 * @param permille the share of the log to shed, or {@link #WHOLE}
 */
record Move(Log log, Node source, Slot target, int permille, boolean byTraffic) {
    static final int WHOLE = -1;

    boolean isWhole() {
        return permille == WHOLE;
    }
}
