package io.braid.internal.bench.ceiling;

import java.util.Set;

/** What a relay may do with the bytes that it is sent, in the order of the ladder. With none it only reads them. */
public enum Cost {
    /** It steps through each frame's chunks by their lengths. */
    FRAMING,
    /** It verifies each chunk. */
    CHECKSUM,
    /** It copies each chunk of an original into its lane's segment, and gathers them from there to pass them on. */
    SEGMENT,
    /** It passes an original to two peers, which do all the same but for the segment, and answers once they have. */
    REPLICATION,
    FILE,
    /** It syncs its files every second, in the background. */
    SYNC,
    /** It drops synced copies, but not originals, from the file cache, as a backup does with spare replicas. */
    EVICTION,
    /** It sends each original to a reader, which verifies it. */
    CONSUMER;

    /** What any store must do that keeps three checked copies. */
    public static final Set<Cost> CEILING = Set.of(FRAMING, CHECKSUM, REPLICATION, FILE, SYNC, EVICTION);
}
