package io.braid.internal.node.http;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Answers the requests for one path. It is called on the server's loop, and must not wait there. */
public interface Handler {
    CompletableFuture<Response> handle(Query query);

    static Handler of(Supplier<Response> response) {
        return query -> CompletableFuture.completedFuture(response.get());
    }
}
