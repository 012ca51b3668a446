package io.braid.internal.node.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A few threads for handlers that wait. A request that finds their queue full is refused at once. */
public final class Workers implements AutoCloseable {
    private static final int MAX_WAITING = 32;

    private final ThreadPoolExecutor threads;

    public Workers(String name, int count) {
        threads = new ThreadPoolExecutor(
                count,
                count,
                1,
                TimeUnit.MINUTES,
                new ArrayBlockingQueue<>(MAX_WAITING),
                new DefaultThreadFactory(name, true));
        // Started later by a pinned core, they would inherit its CPU.
        threads.prestartAllCoreThreads();
    }

    public Handler handler(Function<Query, Response> work) {
        return query -> {
            try {
                return CompletableFuture.supplyAsync(() -> work.apply(query), threads);
            } catch (RejectedExecutionException e) {
                return CompletableFuture.completedFuture(Response.error(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        MAX_WAITING + " requests are waiting already. Try again later."));
            }
        };
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
