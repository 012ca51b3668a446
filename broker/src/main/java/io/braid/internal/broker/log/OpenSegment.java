package io.braid.internal.broker.log;

import io.braid.internal.protocol.message.VirtualSegment;
import java.util.ArrayDeque;
import java.util.stream.IntStream;

/** The virtual segment that a log is writing, and the writes to it that some replica has not confirmed. */
final class OpenSegment {
    /** Bounds the index that a backup keeps in memory for an open replica. */
    private static final int MAX_ENTRIES = 262_144;

    /** One payload on its way to every replica. */
    static final class Write {
        final long endReference;
        final int endPosition;
        final long sentNanos;

        /** A bit for each replica, by its place in the segment's list. */
        int unconfirmed;

        Write(long endReference, int endPosition, int replicas, long sentNanos) {
            this.sentNanos = sentNanos;
            this.endReference = endReference;
            this.endPosition = endPosition;
            this.unconfirmed = (1 << replicas) - 1;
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

    /** A broker reads history from its own node's copy. Where there is none, it reads from all. */
    boolean isSpare(int backupId, int brokerId) {
        for (int replica : segment.replicas()) {
            if (replica == brokerId) {
                return backupId != brokerId;
            }
        }
        return false;
    }

    /** An entry that is larger than a whole segment gets one to itself. */
    boolean hasRoom(int entryBytes) {
        return entries <= 1 || (entries < MAX_ENTRIES && sentBytes + entryBytes <= maxBytes);
    }

    void add(int entryBytes) {
        sentBytes += entryBytes;
        entries++;
    }

    /** The backups that {@code write} is waiting for. */
    int[] laggards(Write write) {
        return IntStream.range(0, segment.replicas().length)
                .filter(replica -> (write.unconfirmed & 1 << replica) != 0)
                .map(replica -> segment.replicas()[replica])
                .toArray();
    }
}
