package io.braid.client;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A record that has been read. Its arrays belong to the caller. */
public interface StreamRecord {
    Position position();

    default String stream() {
        return position().stream();
    }

    default long offset() {
        return position().offset();
    }

    /** Epoch milliseconds. */
    long timestamp();

    /** The first key, or null when there is none. */
    default byte @Nullable [] key() {
        return keys().isEmpty() ? null : keys().get(0);
    }

    List<byte[]> keys();

    byte @Nullable [] value();

    List<Header> headers();

    OptionalLong version();
}
