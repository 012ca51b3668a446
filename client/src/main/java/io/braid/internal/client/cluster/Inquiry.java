package io.braid.internal.client.cluster;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request to the coordinator, which must be safe to repeat. While a node leaves it unanswered, others are asked as
 * well, and the first answer counts: a stopped node costs a moment, and a slow answer is not thrown away.
 *
 * @param <R> the response
 */
final class Inquiry<R> {
    private static final long FIRST_PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    private final Loop loop;
    private final Contacts contacts;
    private final Connections connections;
    private final Request<R> request;
    private final Pacing pacing;
    private final long startNanos;
    private final CompletableFuture<R> result = new CompletableFuture<>();
    private int asked;
    private int unanswered;
    private long patienceNanos = FIRST_PATIENCE_NANOS;
    private Loop.@Nullable Timer next;

    private Inquiry(Loop loop, Contacts contacts, Connections connections, Request<R> request) {
        this.loop = loop;
        this.contacts = contacts;
        this.connections = connections;
        this.request = request;
        this.pacing = new Pacing(loop, 500);
        this.startNanos = loop.nanoTime();
    }

    /** Fails on a refusal, or once every node that was asked has failed. Cancelling the result ends the asking. */
    static <R> CompletableFuture<R> start(Loop loop, Contacts contacts, Connections connections, Request<R> request) {
        Inquiry<R> inquiry = new Inquiry<>(loop, contacts, connections, request);
        inquiry.askNext();
        inquiry.result.whenComplete((response, thrown) -> inquiry.cancelNext());
        return inquiry.result;
    }

    private void askNext() {
        if (connections.isClosed() || loop.nanoTime() - startNanos > Cluster.REQUEST_TIMEOUT.toNanos()) {
            return;
        }
        Address address = contacts.choose();
        int number = ++asked;
        unanswered++;
        next = loop.schedule(patienceNanos + TimeUnit.MILLISECONDS.toNanos(request.waitMillis()), () -> {
            // It may be the coordinator that is slow, and every copy adds to its work.
            patienceNanos *= 2;
            contacts.onSilent(address);
            askNext();
        });
        connections
                .toAnyNodeAt(address)
                .call(
                        request,
                        response -> {
                            if (!result.isDone()) {
                                contacts.onServed(address);
                            }
                            result.complete(response);
                        },
                        failure -> onFailure(address, number, failure));
    }

    private void onFailure(Address address, int number, Failure failure) {
        unanswered--;
        boolean retriable = Errors.isRetriable(failure);
        if (failure.is(ErrorCode.UNREACHABLE)
                || failure.is(ErrorCode.DISCONNECTED)
                || failure.is(ErrorCode.WRONG_CLUSTER)) {
            contacts.onSilent(address);
        } else if (retriable) {
            contacts.onUnable(address);
        }
        if (!retriable || unanswered == 0) {
            result.completeExceptionally(Errors.of(failure));
        } else if (number == asked && !result.isDone()) {
            cancelNext();
            next = pacing.retry(this::askNext);
        }
    }

    private void cancelNext() {
        if (next != null) {
            next.cancel();
        }
    }
}
