package io.braid.internal.node;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lets only a few of the clients' large questions be at the coordinator at once, taking the connections in turn. A
 * small request can have an answer of megabytes. It lives on a core.
 */
final class Turnstile {
    private static final int MAX_UNDER_WAY = 16;

    private static final Set<MessageType> LARGE = EnumSet.of(
            MessageType.LIST_STREAMS,
            MessageType.LOOKUP_STREAMS,
            MessageType.WATCH_STREAMS,
            MessageType.LIST_TRANSACTIONS,
            MessageType.LIST_LOGS,
            MessageType.LIST_USERS,
            MessageType.DESCRIBE_CLUSTER);

    private static final Failure GONE = ErrorCode.DISCONNECTED.because("The caller has gone.");

    /** Each connection that has any waiting, with its questions. */
    private final ArrayDeque<ArrayDeque<Runnable>> turns = new ArrayDeque<>();

    private int underWay;
    private boolean admitting;

    /** One connection's way to {@code next}. */
    Endpoint before(Endpoint next, BooleanSupplier isGone) {
        ArrayDeque<Runnable> own = new ArrayDeque<>(1);
        return new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                if (!LARGE.contains(MessageType.of(request))) {
                    next.call(request, payload, reply);
                    return;
                }
                payload.release();
                if (request instanceof WatchStreams watch && watch.waitMillis() > 0) {
                    lookThenWait(this, next, watch, reply.to(watch));
                    return;
                }
                Reply<R> counted =
                        Reply.of(response -> end(() -> reply.ok(response)), failure -> end(() -> reply.fail(failure)));
                own.add(() -> {
                    if (isGone.getAsBoolean()) {
                        counted.fail(GONE);
                    } else {
                        next.call(request, Unpooled.EMPTY_BUFFER, counted);
                    }
                });
                if (own.size() == 1) {
                    turns.add(own);
                }
                admit();
            }
        };
    }

    /** A watch must not keep its turn while it waits, so only its look at what has changed so far takes one. */
    private static void lookThenWait(
            Endpoint paced, Endpoint next, WatchStreams watch, Reply<WatchStreams.Result> reply) {
        paced.call(
                new WatchStreams(watch.prefix(), watch.version(), watch.alteredOnly(), 0),
                page -> {
                    if (page.more() || !page.streams().isEmpty()) {
                        reply.ok(page);
                    } else {
                        next.call(
                                new WatchStreams(
                                        watch.prefix(), page.version(), watch.alteredOnly(), watch.waitMillis()),
                                Unpooled.EMPTY_BUFFER,
                                reply);
                    }
                },
                reply::fail);
    }

    private void end(Runnable answer) {
        underWay--;
        answer.run();
        admit();
    }

    private void admit() {
        if (admitting) {
            return;
        }
        admitting = true;
        while (underWay < MAX_UNDER_WAY && !turns.isEmpty()) {
            ArrayDeque<Runnable> own = turns.remove();
            Runnable question = own.remove();
            if (!own.isEmpty()) {
                turns.add(own);
            }
            underWay++;
            question.run();
        }
        admitting = false;
    }
}
