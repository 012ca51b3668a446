package io.braid.internal.protocol.message;

/**
 * Appends the payload's whole entries to a replica, which a write at position 0 creates. An empty payload writes and
 * creates nothing: it only checks the fence, and so proves that the sender still owns the log.
 *
 * <p>A backup that has lost anything since the segment was allocated may have lost a fence too. It refuses all but
 * settling writes to that segment, empty ones included.
 *
 * <p>A full disk refuses chunks with {@link ErrorCode#DISK_FULL}, unless they are settling. Other entries, and those,
 * may use its reserve.
 *
 * @param position must be the replica's length
 * @param sync whether to sync before confirming
 * @param settling whether a recovery is filling up a short replica, or a draft is written. It may write to a closed
 *     replica, and at a position below its length, where the bytes are the same.
 * @param spare whether the broker reads another copy, so that this one should leave the file cache once it is sealed
 */
public record Replicate(
        int logId, int epoch, long segmentId, int position, boolean sync, boolean settling, boolean spare)
        implements Request<Done> {
    public Replicate(int logId, int epoch, long segmentId, int position, boolean sync, boolean settling) {
        this(logId, epoch, segmentId, position, sync, settling, false);
    }
}
