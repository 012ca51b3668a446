package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names a replica, and its file. */
record ReplicaId(int logId, long segmentId) implements Comparable<ReplicaId> {
    private static final Pattern NAME = Pattern.compile("(0|[1-9][0-9]*)-([1-9][0-9]*)\\.(open|sealed)");

    /** Null when the file is not a replica. */
    static @Nullable ReplicaId ofFile(String name) {
        Matcher matcher = NAME.matcher(name);
        try {
            return matcher.matches()
                    ? new ReplicaId(Integer.parseInt(matcher.group(1)), Long.parseLong(matcher.group(2)))
                    : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    String fileName(boolean sealed) {
        return logId + "-" + segmentId + (sealed ? ".sealed" : ".open");
    }

    Failure failure(ErrorCode error, String predicate) {
        return error.because("The replica of " + this + " " + predicate + ".");
    }

    Failure failure(IOException cause) {
        if (cause instanceof UnknownFormatException) {
            return ErrorCode.UNSUPPORTED.because(requireNonNull(cause.getMessage()));
        }
        return cause instanceof java.nio.file.NoSuchFileException
                ? missing()
                : failure(ErrorCode.DISK_FAILED, "cannot be read: " + cause);
    }

    Failure missing() {
        return failure(ErrorCode.DAMAGED, "is not on this backup");
    }

    Failure damagedAt(int position, String cause) {
        return failure(ErrorCode.DAMAGED, "has no intact entry at position " + position + ": " + cause);
    }

    Failure damagedHeader() {
        return failure(ErrorCode.DAMAGED, "has a damaged file header");
    }

    Failure shorterThan(int wantedBytes, int length) {
        return failure(ErrorCode.DAMAGED, "has " + length + " intact bytes, not " + wantedBytes);
    }

    @Override
    public int compareTo(ReplicaId other) {
        return logId == other.logId ? Long.compare(segmentId, other.segmentId) : Integer.compare(logId, other.logId);
    }

    @Override
    public String toString() {
        return "segment " + segmentId + " of log " + logId;
    }
}
