package io.braid.internal.broker.log;

import io.braid.internal.protocol.message.VirtualSegment;
import java.util.ArrayDeque;

/** The virtual segment that a log is writing, and the writes to it that some replica has not confirmed. */
final class OpenSegment {
    /** Bounds the index that a backup keeps in memory for an open replica. */
    private static final int MAX_ENTRIES = 262_144;

    /** One payload on its way to every replica. */
    static final class Write {
        final long endReference;
        final int endPosition;
        int unconfirmedReplicas;

        Write(long endReference, int endPosition, int replicas) {
            this.endReference = endReference;
            this.endPosition = endPosition;
            this.unconfirmedReplicas = replicas;
        }
    }

    final VirtualSegment segment;
    final ArrayDeque<Write> writes = new ArrayDeque<>();
    int sentBytes;
    int durableBytes;
    private final int maxBytes;
    private int entries;

    OpenSegment(VirtualSegment segment, int maxBytes) {
        this.segment = segment;
        this.maxBytes = maxBytes;
    }

    /** An entry that is larger than a whole segment gets one to itself. */
    boolean hasRoom(int entryBytes) {
        return entries <= 1 || (entries < MAX_ENTRIES && sentBytes + entryBytes <= maxBytes);
    }

    void add(int entryBytes) {
        sentBytes += entryBytes;
        entries++;
    }
}
