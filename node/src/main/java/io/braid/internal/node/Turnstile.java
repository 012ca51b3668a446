package io.braid.internal.node;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets only a few of the clients' costly requests be under way at once, taking the connections in turn. A small request
 * can have an answer of megabytes, and one read from a socket can bring thousands of them. It lives on a core.
 */
final class Turnstile {
    private static final int MAX_LOOKUPS = 16;
    private static final int MAX_NAMES_PER_LOOKUP = 256;
    private static final int MAX_SESSION_STARTS = 4;

    /** A loop reads its sockets before a timer runs, but not between tasks that follow each other. */
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long[] NO_LANES = {};
    private static final Failure GONE = ErrorCode.DISCONNECTED.because("The caller has gone.");

    /** What every client needs in order to work. It never waits behind listings. */
    private final Gate lookups = new Gate(MAX_LOOKUPS, Runnable::run);

    private final Gate listings;
    private final Gate sessionStarts;

    Turnstile(Loop core) {
        Executor afterPause = next -> core.schedule(PAUSE_NANOS, next);
        listings = new Gate(1, afterPause);
        sessionStarts = new Gate(MAX_SESSION_STARTS, afterPause);
    }

    /** One connection's way to {@code next}. */
    Endpoint before(Endpoint next, BooleanSupplier isGone) {
        return new Passage(next, isGone);
    }

    private final class Passage implements Endpoint {
        private final Endpoint next;
        private final BooleanSupplier isGone;
        private final Gate.Line ownLookups = lookups.newLine();
        private final Gate.Line ownListings = listings.newLine();
        private final Gate.Line ownFetches = sessionStarts.newLine();

        Passage(Endpoint next, BooleanSupplier isGone) {
            this.next = next;
            this.isGone = isGone;
        }

        @Override
        public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
            Gate.Line line = lineOf(request);
            if (line == null) {
                next.call(request, payload, reply);
                return;
            }
            payload.release();
            if (request instanceof WatchStreams watch && watch.waitMillis() > 0) {
                lookThenWait(watch, reply.to(watch));
            } else {
                line.add(leave -> pass(request, reply, leave));
            }
        }

        /** A watch must not keep its turn while it waits, so only its look at what has changed so far takes one. */
        private void lookThenWait(WatchStreams watch, Reply<WatchStreams.Result> reply) {
            call(
                    new WatchStreams(watch.prefix(), watch.version(), watch.alteredOnly(), 0),
                    page -> {
                        if (page.more() || !page.streams().isEmpty()) {
                            reply.ok(page);
                        } else {
                            WatchStreams rest = new WatchStreams(
                                    watch.prefix(), page.version(), watch.alteredOnly(), watch.waitMillis());
                            next.call(rest, Unpooled.EMPTY_BUFFER, reply);
                        }
                    },
                    reply::fail);
        }

        private Gate.@Nullable Line lineOf(Request<?> request) {
            if (request instanceof Fetch fetch) {
                // A session's later fetches must not overtake its first.
                return fetch.sequence() == 0 || !ownFetches.isEmpty() ? ownFetches : null;
            }
            if (request instanceof LookupStreams lookup) {
                return lookup.names().size() <= MAX_NAMES_PER_LOOKUP ? ownLookups : ownListings;
            }
            return switch (MessageType.of(request)) {
                case DESCRIBE_CLUSTER, LIST_LOGS, WATCH_STREAMS -> ownLookups;
                case LIST_STREAMS, LIST_TRANSACTIONS, LIST_USERS -> ownListings;
                default -> null;
            };
        }

        private <R> boolean pass(Request<R> request, Reply<R> reply, Runnable leave) {
            if (isGone.getAsBoolean()) {
                reply.fail(GONE);
                return false;
            }
            if (request instanceof Fetch fetch) {
                next.call(request, Unpooled.EMPTY_BUFFER, reply);
                // It may wait for data. This ends a session that is none, and so tells when the log has got to it.
                Fetch follower = new Fetch(fetch.logId(), Long.MIN_VALUE, 0, NO_LANES, NO_LANES, 0, 0);
                next.call(follower, done -> leave.run(), failure -> leave.run());
            } else {
                next.call(
                        request,
                        response -> {
                            reply.ok(response);
                            leave.run();
                        },
                        failure -> {
                            reply.fail(failure);
                            leave.run();
                        });
            }
            return true;
        }
    }
}
