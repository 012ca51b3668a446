package io.braid.internal.jmh;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;

/**
 * One reply for many calls, so that waiting for them adds nothing to the allocation that is measured.
 *
 * @param <R> the response
 */
final class Answers<R> implements Reply<R> {
    private final CallerLoop loop;
    private int pending;
    private long payloadBytes;

    Answers(CallerLoop loop) {
        this.loop = loop;
    }

    /** The reply for one more call. */
    Reply<R> expect() {
        pending++;
        return this;
    }

    /** Throws when a call fails. Returns the bytes of all payloads since the last time. */
    long awaitAll() {
        loop.runUntil(() -> pending == 0);
        long bytes = payloadBytes;
        payloadBytes = 0;
        return bytes;
    }

    @Override
    public void ok(R response, ByteBuf payload) {
        payloadBytes += payload.readableBytes();
        payload.release();
        pending--;
    }

    @Override
    public void fail(Failure failure) {
        Microbenchmark.fail(failure);
    }
}
