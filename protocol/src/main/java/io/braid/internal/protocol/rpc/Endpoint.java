package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;

/**
 * Something that answers requests: a connection, or a service in this process. It is called on one loop and replies
 * exactly once on that same loop. A service may reply before {@code call} returns; a connection never does.
 */
public interface Endpoint {
    /** Takes over {@code payload}. */
    <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply);

    /** A call with no payload in either direction. */
    default <R> void call(Request<R> request, Consumer<R> onResponse, Consumer<Failure> onFailure) {
        call(request, Unpooled.EMPTY_BUFFER, Reply.of(onResponse, onFailure));
    }
}
