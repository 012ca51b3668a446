package io.braid.internal.protocol.message;

/** What a backup has done with a write when it confirms it. */
public enum Durability {
    /** Handed it to the operating system, to be synced within the sync window. */
    REPLICATED,
    /** Synced it. */
    FSYNC
}
