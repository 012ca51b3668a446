package io.braid.internal.client.cluster;

import io.braid.client.BraidException;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Joins the protocol's callbacks to futures, on the loop. */
public final class Futures {
    private Futures() {}

    /** One attempt, which fails with a {@link BraidException}. */
    static <R> CompletableFuture<R> call(Endpoint endpoint, Request<R> request) {
        CompletableFuture<R> response = new CompletableFuture<>();
        endpoint.call(request, Unpooled.EMPTY_BUFFER, replyTo(response));
        return response;
    }

    static <R> Reply<R> replyTo(CompletableFuture<R> response) {
        return Reply.of(response::complete, failure -> response.completeExceptionally(Errors.of(failure)));
    }

    /** Passes the outcome on in a task of its own, where a fault is heard of and not swallowed by a future. */
    public static <T> void then(
            Loop loop, CompletableFuture<T> future, Consumer<T> onValue, Consumer<BraidException> onFailure) {
        future.whenComplete((value, thrown) -> loop.execute(() -> {
            if (thrown == null) {
                onValue.accept(value);
            } else {
                onFailure.accept(Errors.copyOf(thrown));
            }
        }));
    }

    public static CompletableFuture<Void> all(List<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
    }
}
