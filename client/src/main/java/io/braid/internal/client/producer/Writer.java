package io.braid.internal.client.producer;

import io.braid.client.ChunkListener;
import io.braid.client.StreamWriter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Keeps hold of its stream, which spares each record a lookup by name. */
final class Writer implements StreamWriter {
    private final Accumulator accumulator;
    private final ChunkListener listener;
    private volatile OutboundStream stream;

    Writer(Accumulator accumulator, OutboundStream stream, ChunkListener listener) {
        this.accumulator = accumulator;
        this.stream = stream;
        this.listener = listener;
    }

    @Override
    public String stream() {
        return stream.name();
    }

    @Override
    public void append(int streamlet, @Nullable ByteBuffer key, @Nullable ByteBuffer value, long timestamp) {
        accumulator.append(current(), streamlet, key, value, Extras.NONE, timestamp, listener, true);
    }

    @Override
    public boolean tryAppend(int streamlet, @Nullable ByteBuffer key, @Nullable ByteBuffer value, long timestamp) {
        return accumulator.append(current(), streamlet, key, value, Extras.NONE, timestamp, listener, false);
    }

    private OutboundStream current() {
        OutboundStream current = stream;
        if (current.isRetired()) {
            current = accumulator.stream(current.name());
            stream = current;
        }
        return current;
    }
}
