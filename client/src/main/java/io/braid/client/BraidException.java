package io.braid.client;

/** A request failed. The message is fit to show to people: it names the cause and, where there is one, the fix. */
public class BraidException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The cause, for programs. Later releases may add reasons. */
    public enum Reason {
        /** No cluster answers, or it could not serve the request within the time-out. */
        UNAVAILABLE,
        UNKNOWN_STREAM,
        STREAM_EXISTS,
        /** The request cannot be right for this cluster or stream. */
        INVALID_REQUEST,
        NOT_ENOUGH_BACKUPS,
        LIMIT_EXCEEDED,
        RECORD_TOO_LARGE,
        /** The producer's buffer stayed full for as long as sending may wait. */
        BUFFER_FULL,
        OFFSET_OUT_OF_RANGE,
        /** The records were trimmed, or have passed their retention. See {@link BehindStartException}. */
        BEHIND_START,
        /** The stream has ended, and takes no more records. */
        SEALED,
        /** Too few nodes had room on their disks until the time-out. */
        DISK_FULL,
        /** Bytes failed their checksum, or are missing. */
        DAMAGED,
        /** Records are gone with all their replicas, or may be. See {@link DataLostException}. */
        DATA_LOST,
        /** A newer producer has the transactional id, or another member has taken this one's place. */
        FENCED,
        /** The transaction has been aborted: by its time-out, by a failed record, or on request. */
        TRANSACTION_ABORTED,
        /** The transaction cannot be aborted, since it has been committed. */
        TRANSACTION_COMMITTED,
        UNKNOWN_CONSUMER_GROUP,
        /** The consumer group has members, or an undecided transaction, that stand in the way. */
        CONSUMER_GROUP_IN_USE,
        /** The password is wrong, or TLS has failed, or the client's {@link Security} does not suit the cluster. */
        NOT_AUTHENTICATED,
        /** The user lacks a permission. */
        NOT_PERMITTED,
        UNKNOWN_USER,
        USER_EXISTS,
        /** The producer, consumer or client was closed first. */
        CLOSED,
        /** The thread was interrupted while it waited. Its interrupt flag is set. */
        INTERRUPTED,
        OTHER
    }

    private final Reason reason;

    public BraidException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
