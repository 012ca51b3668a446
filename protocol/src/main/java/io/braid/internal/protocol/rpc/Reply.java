package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Receives the outcome of a request.
 *
 * @param <R> the response
 */
public interface Reply<R> {
    /** Takes over {@code payload}. */
    void ok(R response, ByteBuf payload);

    void fail(Failure failure);

    default void ok(R response) {
        ok(response, Unpooled.EMPTY_BUFFER);
    }

    /** This reply, typed for {@code request}, which the caller has just found to be the request that it belongs to. */
    @SuppressWarnings("unchecked")
    default <T> Reply<T> to(Request<T> request) {
        return (Reply<T>) this;
    }

    /** A reply that may be used on any thread, and passes the outcome to this one on {@code loop}. */
    default Reply<R> on(Executor loop) {
        return withPayload(
                (response, payload) -> loop.execute(() -> ok(response, payload)),
                failure -> loop.execute(() -> fail(failure)));
    }

    static <R> Reply<R> of(Consumer<R> onResponse, Consumer<Failure> onFailure) {
        return withPayload(
                (response, payload) -> {
                    payload.release();
                    onResponse.accept(response);
                },
                onFailure);
    }

    static <R> Reply<R> withPayload(BiConsumer<R, ByteBuf> onResponse, Consumer<Failure> onFailure) {
        return new Reply<>() {
            @Override
            public void ok(R response, ByteBuf payload) {
                onResponse.accept(response, payload);
            }

            @Override
            public void fail(Failure failure) {
                onFailure.accept(failure);
            }
        };
    }
}
