package io.braid.internal.backup;

/** Finds a lane's chunks in a replica. Any thread may ask. */
interface ReplicaIndex {
    /** Tells {@code selection} of its lane's chunks, in order, until it wants no more. */
    void select(LaneSelection selection);
}
