package io.braid.client;

/** What every replica has done with a record before it is acknowledged. */
public enum Durability {
    /** Handed it to the operating system. It survives any crash but a power loss on all replicas at once. */
    REPLICATED,
    /** Synced it to disk. */
    FSYNC
}
