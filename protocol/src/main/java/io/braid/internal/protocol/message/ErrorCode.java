package io.braid.internal.protocol.message;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Why a request failed. The numbers are permanent. */
public enum ErrorCode {
    /** A fault in the server, or a code that this release does not know. */
    INTERNAL(1, false),
    INVALID_REQUEST(2, false),
    UNSUPPORTED(3, false),
    /** The node belongs to another cluster, or is not the node that was meant. */
    WRONG_CLUSTER(4, false),
    LIMIT_EXCEEDED(5, false),
    /** No connection came about, so the request was not sent. */
    UNREACHABLE(6, true),
    /** The connection broke or went silent. The request may or may not have been carried out. */
    DISCONNECTED(7, true),
    /** The server cannot serve this for now. The request may or may not have been carried out. */
    UNAVAILABLE(8, true),
    /** The login or the TLS handshake was refused, by either side. No request was carried out. */
    NOT_AUTHENTICATED(9, false),
    /** The user lacks a permission. */
    NOT_PERMITTED(10, false),

    /** This coordinator is not the leader, and did nothing. */
    NOT_LEADER(20, true),
    INVALID_NAME(21, false),
    INVALID_CONFIG(22, false),
    STREAM_EXISTS(23, false),
    UNKNOWN_STREAM(24, false),
    NOT_ENOUGH_BACKUPS(25, false),
    /** The coordinator does not know this run of the node, which must register. */
    NOT_REGISTERED(26, false),
    /** A node with this id and another data folder is up, or the node with this folder was removed. */
    WRONG_DIRECTORY(27, false),
    /** The producer no longer has its transactional id. */
    PRODUCER_FENCED(28, false),
    TRANSACTION_ABORTED(29, false),
    TRANSACTION_COMMITTED(30, false),
    /** No Kafka producer has that transactional id with that producer id. */
    UNKNOWN_PRODUCER(31, false),
    /** The Kafka producer has no open transaction, or none with that lane. */
    NO_TRANSACTION(32, false),
    /** The Kafka producer's last transaction has ended, but not every log has that yet. */
    TRANSACTION_ENDING(33, true),
    /** The change was worked out from an outdated spec. */
    STREAM_CHANGED(34, false),

    /** The broker does not serve that log, or not yet. A chunk may have been stored all the same. */
    NOT_OWNER(40, true),
    /** An earlier chunk of this producer is missing. Resend from the lowest unacknowledged one. */
    OUT_OF_ORDER(41, true),
    /** The chunk lies below the producer's lowest unacknowledged sequence, so nobody awaits it. */
    STALE_SEQUENCE(42, false),
    CORRUPT_CHUNK(43, false),
    RECORD_TOO_LARGE(44, false),
    OFFSET_OUT_OF_RANGE(45, false),
    /** The broker has no such fetch session, or missed a fetch of it. Start a new one. */
    SESSION_LOST(46, true),
    /** Stored bytes fail their checksum or are missing. */
    DAMAGED(47, false),
    /** A range of offsets is gone with every replica that had it, or may be. Reading can go on after it. */
    DATA_LOST(48, false),
    /** The broker serves the log, but the lane is new to it or was deleted. A chunk may have been stored. */
    UNKNOWN_LANE(49, true),
    /** Another log takes the lane's writes, or has that offset. Look the stream up. A chunk may have been stored. */
    LANE_MOVED(50, true),
    /** The offset was trimmed away, or has passed its retention. */
    BEHIND_START(51, false),
    /** The stream has ended: a new chunk is not stored, and a reader has had everything. */
    SEALED(52, false),
    /** Too few disks have room for more records. */
    DISK_FULL(53, true),
    /** The chunk has arrived intact, but is none that may be stored. */
    INVALID_RECORDS(54, false),

    /** The log has a higher epoch than the sender's. */
    FENCED(60, false),
    /** The replica takes no more appends, or none at that position. */
    REPLICA_CLOSED(61, false),
    DISK_FAILED(62, false),

    /** The sender is no member of the consumer group any more, or does not hold the lane. */
    MEMBER_FENCED(70, false),
    CONSUMER_GROUP_IN_USE(71, false);

    private static final Map<Integer, ErrorCode> BY_CODE =
            Arrays.stream(values()).collect(Collectors.toMap(ErrorCode::code, Function.identity()));

    private final int code;
    private final boolean retriable;

    ErrorCode(int code, boolean retriable) {
        this.code = code;
        this.retriable = retriable;
    }

    public static ErrorCode of(int code) {
        return BY_CODE.getOrDefault(code, INTERNAL);
    }

    public int code() {
        return code;
    }

    /** Whether the same request may succeed later, or at the server that fresh metadata names. */
    public boolean retriable() {
        return retriable;
    }

    public Failure because(String message) {
        return new Failure(code, message);
    }
}
