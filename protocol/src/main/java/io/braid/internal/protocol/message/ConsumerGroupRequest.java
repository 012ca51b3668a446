package io.braid.internal.protocol.message;

import org.jspecify.annotations.Nullable;

/**
 * A request to the broker that keeps some consumer groups. They live in the logs of one hidden stream, which has a log
 * for each of its lanes and no records. A consumer group's name picks the lane as a key picks a streamlet.
 *
 * @param <R> the response
 */
public interface ConsumerGroupRequest<R> extends Request<R> {
    /** No user's stream can have this name. Lookups find it, and listings leave it out. */
    String HOME_STREAM = "$consumer-groups";

    /** Of each kind of row, in one request or response. */
    int MAX_ROWS = 10_000;

    int MAX_NAME_LENGTH = 255;

    int logId();

    /** Why {@code name} cannot name a consumer group, or null when it can. */
    static @Nullable String nameFault(String name) {
        return name.isEmpty()
                ? "A consumer group's name cannot be empty."
                : ClaimTransactionalId.textFault("A consumer group's name", name, MAX_NAME_LENGTH);
    }
}
