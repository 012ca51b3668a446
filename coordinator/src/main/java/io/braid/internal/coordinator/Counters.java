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

    /** By the hash of a name, the last producer id when a stream with such a name was last deleted. */
    long[] producerIdsAtDeletion = new long[1024];

    void onDeleted(String name) {
        producerIdsAtDeletion[slotOf(name)] = lastProducerId;
    }

    /** Kafka's producers know a topic by its name, and go on counting in one that has been created again. */
    long lastElderProducerId(String name) {
        return producerIdsAtDeletion[slotOf(name)];
    }

    private int slotOf(String name) {
        return Math.floorMod(name.hashCode(), producerIdsAtDeletion.length);
    }
}
