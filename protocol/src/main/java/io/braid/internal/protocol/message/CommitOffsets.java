package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Records how far a consumer group has got. Fails with {@link ErrorCode#MEMBER_FENCED} unless the member holds the
 * lanes, and without a member with {@link ErrorCode#CONSUMER_GROUP_IN_USE} while there are any.
 *
 * @param transaction {@link #NO_TRANSACTION}, or the one with which the offsets are to {@link Kind#SET be set}
 */
public record CommitOffsets(
        int logId,
        String consumerGroup,
        Kind kind,
        Committer committer,
        TransactionId transaction,
        List<OffsetRange> ranges)
        implements ConsumerGroupRequest<Done> {
    public static final TransactionId NO_TRANSACTION = new TransactionId(0, 0);

    public enum Kind {
        /** Each lane goes on at the end of its range. */
        SET,
        /** The same, for those lanes that have no offset and no reader. Members do not stand in its way. */
        SET_FIRST,
        /** A member in shared mode has processed the ranges. */
        FINISH
    }

    /** A member commits one request at a time, and counts them, so that a late copy cannot undo a later one. */
    public record Committer(long memberId, int epoch, long sequence) {
        public static final Committer NOBODY = new Committer(0, 0, 0);
    }
}
