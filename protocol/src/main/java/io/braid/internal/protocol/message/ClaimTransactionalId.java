package io.braid.internal.protocol.message;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gives a producer an id, fences the one that had it, and aborts that one's open transaction. It is safe to repeat.
 * Fails with {@link ErrorCode#PRODUCER_FENCED} when a producer with a higher {@code producerId} has claimed the id.
 */
public record ClaimTransactionalId(String transactionalId, long producerId, long timeoutMillis)
        implements Request<Done> {
    public static final int MAX_ID_LENGTH = 255;
    public static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);
    public static final Duration LONGEST_TIMEOUT = Duration.ofHours(24);

    /** Why {@code id} cannot be a transactional id, or null when it can. */
    public static @Nullable String idFault(String id) {
        return id.isEmpty()
                ? "A transactional id cannot be empty."
                : textFault("A transactional id", id, MAX_ID_LENGTH);
    }

    /** A lone surrogate would reach the coordinator as a question mark, and so as another's id. */
    static @Nullable String textFault(String what, String text, int maxLength) {
        if (text.length() > maxLength) {
            return what + " may have " + maxLength + " characters, not " + text.length() + ".";
        }
        boolean plain = text.codePoints()
                .noneMatch(point -> Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE);
        return plain ? null : what + " cannot have control characters or broken Unicode.";
    }
}
