package io.braid.internal.broker.core;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import java.util.List;

/** A payload that says when it has been released, which for a response is when the socket is done with it. */
public final class WatchedPayload extends CompositeByteBuf {
    private final Runnable onReleased;

    /** Takes over {@code parts}. {@code onReleased} runs on whichever thread lets go last. */
    public WatchedPayload(List<ByteBuf> parts, Runnable onReleased) {
        super(parts.get(0).alloc(), true, parts.size());
        this.onReleased = onReleased;
        addComponents(true, parts);
    }

    @Override
    protected void deallocate() {
        super.deallocate();
        onReleased.run();
    }
}
