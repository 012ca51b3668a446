package io.braid.client;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A window on the record that a {@link RecordHandler} is being given. Only {@link #toRecord} allocates per record. */
public interface RecordView {
    String stream();

    int streamlet();

    int lane();

    long offset();

    /** Epoch milliseconds. */
    long timestamp();

    /** The first key, from the read-only buffer's position to its limit, or null when there is none. */
    @Nullable
    ByteBuffer key();

    /** The value, from the read-only buffer's position to its limit, or null when there is none. */
    @Nullable
    ByteBuffer value();

    /** A copy that may be kept, and that also has the other keys, the headers and the version. */
    StreamRecord toRecord();
}
