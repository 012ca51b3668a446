package io.braid.internal.protocol.message;

/**
 * One link of a log's chain. Ids start at 1 and are unique in the cluster.
 *
 * @param replicas the backups' node ids
 * @param length the sealed length in bytes, or {@link #OPEN}
 * @param place rises along the chain. It is the segment's own id, unless the cleaner made the segment: then it is the
 *     place of the last one replaced. So what was written to a segment is in the first link at or after its id.
 */
public record VirtualSegment(long segmentId, int[] replicas, int length, long place) {
    public static final int OPEN = -1;

    public VirtualSegment(long segmentId, int[] replicas, int length) {
        this(segmentId, replicas, length, segmentId);
    }

    public boolean isSealed() {
        return length != OPEN;
    }

    /** Whether the cleaner made it. It then has chunks alone, in order of lane. */
    public boolean isRewritten() {
        return place != segmentId;
    }

    public VirtualSegment sealedAt(int sealedLength) {
        return new VirtualSegment(segmentId, replicas, sealedLength, place);
    }

    public VirtualSegment movedTo(int[] newReplicas) {
        return new VirtualSegment(segmentId, newReplicas, length, place);
    }
}
