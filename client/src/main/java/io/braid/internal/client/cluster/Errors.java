package io.braid.internal.client.cluster;

import io.braid.client.BehindStartException;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.DataLostException;
import io.braid.client.SendException;
import io.braid.client.StreamDeletedException;
import io.braid.client.StreamLane;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns the protocol's failures into the exceptions that users see. {@link Reason#UNAVAILABLE} means "try again". */
public final class Errors {
    private Errors() {}

    /** A node of another cluster at a known address is as good as none: the right one may come back, or move. */
    public static boolean isRetriable(Failure failure) {
        return failure.retriable() || failure.is(ErrorCode.WRONG_CLUSTER);
    }

    public static BraidException of(Failure failure) {
        return new BraidException(reasonOf(failure), failure.message());
    }

    public static Reason reasonOf(Failure failure) {
        return switch (failure.error()) {
            case UNKNOWN_STREAM -> Reason.UNKNOWN_STREAM;
            case STREAM_EXISTS -> Reason.STREAM_EXISTS;
            case INVALID_REQUEST, INVALID_RECORDS, INVALID_NAME, INVALID_CONFIG, UNSUPPORTED -> Reason.INVALID_REQUEST;
            case NOT_ENOUGH_BACKUPS -> Reason.NOT_ENOUGH_BACKUPS;
            case LIMIT_EXCEEDED -> Reason.LIMIT_EXCEEDED;
            case RECORD_TOO_LARGE -> Reason.RECORD_TOO_LARGE;
            case OFFSET_OUT_OF_RANGE -> Reason.OFFSET_OUT_OF_RANGE;
            case CORRUPT_CHUNK, DAMAGED -> Reason.DAMAGED;
            case DATA_LOST -> Reason.DATA_LOST;
            case BEHIND_START -> Reason.BEHIND_START;
            case SEALED -> Reason.SEALED;
            case NOT_AUTHENTICATED -> Reason.NOT_AUTHENTICATED;
            case NOT_PERMITTED -> Reason.NOT_PERMITTED;
            case PRODUCER_FENCED, MEMBER_FENCED -> Reason.FENCED;
            case CONSUMER_GROUP_IN_USE -> Reason.CONSUMER_GROUP_IN_USE;
            case TRANSACTION_ABORTED -> Reason.TRANSACTION_ABORTED;
            case TRANSACTION_COMMITTED -> Reason.TRANSACTION_COMMITTED;
            default -> isRetriable(failure) ? Reason.UNAVAILABLE : Reason.OTHER;
        };
    }

    public static String describe(StreamLane lane) {
        return "'" + lane.stream() + "' (streamlet " + lane.streamlet() + ", lane " + lane.lane() + ")";
    }

    public static BraidException unknownStream(String name) {
        return new BraidException(
                Reason.UNKNOWN_STREAM, "There is no stream named '" + name + "'. Create it, or check the name.");
    }

    public static BraidException hiddenStream(String name) {
        return new BraidException(
                Reason.NOT_PERMITTED,
                "The user lacks any permission on the stream '" + name
                        + "'. An admin can give one with 'braid acl grant'.");
    }

    public static BraidException deletedStream(String name) {
        return new BraidException(Reason.UNKNOWN_STREAM, "The stream '" + name + "' has been deleted.");
    }

    /** A broker knows a stream by its id, and does not tell the name to a user who may not see it. */
    public static BraidException ofWrite(String stream, Failure refusal) {
        if (refusal.is(ErrorCode.NOT_PERMITTED)) {
            return new BraidException(Reason.NOT_PERMITTED, "Cannot write to '" + stream + "'. " + refusal.message());
        }
        if (refusal.is(ErrorCode.SEALED)) {
            return new BraidException(
                    Reason.SEALED, "The stream '" + stream + "' is sealed, and takes no more records.");
        }
        return of(refusal);
    }

    public static BraidException closed(String what) {
        return new BraidException(Reason.CLOSED, "The " + what + " is closed.");
    }

    /** Also sets the thread's interrupt flag again. */
    public static BraidException interrupted() {
        Thread.currentThread().interrupt();
        return new BraidException(Reason.INTERRUPTED, "The thread was interrupted while it waited for Braid.");
    }

    /** The same failure, with the calling thread's stack. */
    public static BraidException copyOf(Throwable thrown) {
        Throwable cause = unwrap(thrown);
        if (cause instanceof DataLostException gap) {
            return new DataLostException(gap.lane(), gap.firstLostOffset(), gap.resumeOffset());
        }
        if (cause instanceof BehindStartException behind) {
            return new BehindStartException(behind.lane(), behind.offset(), behind.startOffset());
        }
        if (cause instanceof StreamDeletedException deleted) {
            return new StreamDeletedException(deleted.stream(), deleted.streamId());
        }
        if (cause instanceof BraidException failure) {
            return new BraidException(failure.reason(), String.valueOf(failure.getMessage()));
        }
        BraidException fault = new BraidException(Reason.OTHER, "A fault in the Braid client: " + cause + ".");
        fault.initCause(cause);
        return fault;
    }

    public static SendException ofSend(BraidException failure, boolean mayHaveBeenStored) {
        return new SendException(failure.reason(), String.valueOf(failure.getMessage()), mayHaveBeenStored);
    }

    static Throwable unwrap(Throwable thrown) {
        boolean wrapper = thrown instanceof CompletionException || thrown instanceof ExecutionException;
        return wrapper && thrown.getCause() != null ? thrown.getCause() : thrown;
    }
}
