package io.braid.internal.broker.read;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;

/** A payload that says when it has been released, which for a response is when the socket is done with it. */
final class WatchedPayload extends CompositeByteBuf {
    private final Runnable onReleased;

    /** Takes over {@code bytes}. {@code onReleased} runs on whichever thread lets go last. */
    WatchedPayload(ByteBuf bytes, Runnable onReleased) {
        super(bytes.alloc(), bytes.isDirect(), 1);
        this.onReleased = onReleased;
        addComponent(true, bytes);
    }

    @Override
    protected void deallocate() {
        super.deallocate();
        onReleased.run();
    }
}
