package io.braid.internal.protocol.message;

/**
 * One link of a log's chain. Ids start at 1, are unique in the cluster, and rise along the chain.
 *
 * @param replicas the backups' node ids
 * @param length the sealed length in bytes, or {@link #OPEN}
 */
public record VirtualSegment(long segmentId, int[] replicas, int length) {
    public static final int OPEN = -1;

    public boolean isSealed() {
        return length != OPEN;
    }

    public VirtualSegment sealedAt(int sealedLength) {
        return new VirtualSegment(segmentId, replicas, sealedLength);
    }
}
