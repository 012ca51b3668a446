package io.braid.internal.coordinator;

/** The last number given out of each kind. None is given out twice, and the first is 1. */
final class Counters {
    long lastProducerId;
    long lastStreamId;
    int lastLogId;
    long lastSegmentId;

    /** Rises with each stream that is added or removed. */
    long lastLanesVersion;
}
