package io.braid.internal.protocol.message;

import io.braid.internal.protocol.Limits;
import java.util.List;

/** Asks for the names behind some ids, by which permissions go. An id never gets another name. */
public record ResolveNames(Kind kind, long[] ids) implements Request<ResolveNames.Result> {
    public static final int MAX_IDS = Limits.MAX_NAMES_PER_REQUEST;

    public enum Kind {
        STREAM,
        /** The transactional id of a producer. */
        PRODUCER,
        /** That of an undecided prepared transaction. A serial that has not been given out is refused. */
        PREPARED
    }

    /** A name is empty where there is none. */
    public record Result(List<String> names) {}
}
