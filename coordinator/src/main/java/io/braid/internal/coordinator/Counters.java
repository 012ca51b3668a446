package io.braid.internal.coordinator;

/** The last number given out of each kind. None is given out twice, and the first is 1. */
final class Counters {
    long lastProducerId;
    long lastStreamId;
    int lastLogId;
    long lastSegmentId;

    /** Rises with each change of a stream, and of a span. */
    long lastLanesVersion;

    /** A claim up to this producer id may be a late copy of one whose fencing is no longer remembered. */
    long lastForgottenProducerId;
}
