package io.braid.internal.client.cluster;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls to one broker. A stopped broker says nothing, so while a call is overdue the coordinator is asked whether
 * its logs have moved. Only then is the connection dropped, which fails the calls so that they can be sent elsewhere: a
 * broker that is merely slow is left to finish. Owned by the loop.
 */
public final class BrokerLink {
    private static final long OVERDUE_MILLIS = 1000;
    private static final long LOOKUP_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long LONGEST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** By default a broker loses its logs between these two times after it has stopped. */
    private static final long EARLIEST_TAKEOVER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long LATEST_TAKEOVER_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** What a call is about. */
    public interface Subject {
        /** One stream of each log that the call waits for, by log id. */
        Map<Integer, String> streamsByLog();
    }

    private final Cluster cluster;
    private final Loop loop;
    private final Connections connections;
    private final NodeAddress broker;
    private final CorePaths paths;
    private final Set<Call<?>> calls = new LinkedHashSet<>();
    private Loop.@Nullable Timer timer;
    private long timerNanos;
    private boolean lookingUp;
    private boolean everAnswered;
    private long answeredNanos;
    private long lookedUpNanos;
    private long intervalNanos = LOOKUP_INTERVAL_NANOS;

    BrokerLink(Cluster cluster, Connections connections, NodeAddress broker) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.connections = connections;
        this.broker = broker;
        this.paths = new CorePaths(loop, () -> connections.to(broker));
        this.answeredNanos = loop.nanoTime() - LATEST_TAKEOVER_NANOS;
        this.lookedUpNanos = answeredNanos;
    }

    /** The logs of one request must agree in this. */
    public int pathOf(int logId) {
        return paths.coreOf(logId);
    }

    /** False while every log takes the common connection. */
    public boolean hasOwnPaths() {
        return paths.isSplit();
    }

    /** How many paths are in use. */
    public int width() {
        return paths.width();
    }

    /** Whether a log is to take another path, which it can once it has no call under way. */
    public boolean isChangingPaths() {
        return paths.isChanging();
    }

    /** Takes over {@code payload}. */
    public <R> void call(Request<R> request, ByteBuf payload, Subject subject, Reply<R> reply) {
        long overdueNanos = loop.nanoTime() + TimeUnit.MILLISECONDS.toNanos(OVERDUE_MILLIS + request.waitMillis());
        List<Produce.Section> parts = partsOf(request);
        int core = parts.isEmpty() ? Hello.ANY_CORE : paths.coreOf(parts.get(0).logId());
        parts.forEach(part -> paths.onCall(part.logId()));
        Call<R> call = new Call<>(subject, reply, overdueNanos, parts, core);
        calls.add(call);
        checkBy(overdueNanos);
        connections.to(broker, core).call(request, payload, call);
    }

    /** Whether a call waits here for a log that {@code owners}, by log id, places elsewhere. */
    boolean waitsInVain(Map<Integer, NodeAddress> owners) {
        return streamsByLog().keySet().stream().anyMatch(logId -> !broker.equals(owners.getOrDefault(logId, broker)));
    }

    /** The logs that a request moves chunks to or from, with the bytes that it brings them. */
    private static List<Produce.Section> partsOf(Request<?> request) {
        if (request instanceof Produce produce) {
            return produce.sections();
        }
        return request instanceof Fetch fetch ? List.of(new Produce.Section(fetch.logId(), 0, 0)) : List.of();
    }

    private Map<Integer, String> streamsByLog() {
        Map<Integer, String> streams = new TreeMap<>();
        calls.forEach(call -> streams.putAll(call.subject.streamsByLog()));
        return streams;
    }

    private void checkBy(long dueNanos) {
        if (timer != null) {
            if (dueNanos - timerNanos >= 0) {
                return;
            }
            timer.cancel();
        }
        timerNanos = dueNanos;
        timer = loop.schedule(Math.max(0, dueNanos - loop.nanoTime()), this::check);
    }

    private void check() {
        timer = null;
        long nowNanos = loop.nanoTime();
        OptionalLong leftNanos =
                calls.stream().mapToLong(call -> call.overdueNanos - nowNanos).min();
        if (leftNanos.isEmpty()) {
            return;
        }
        if (leftNanos.getAsLong() > 0) {
            checkBy(nowNanos + leftNanos.getAsLong());
            return;
        }
        checkBy(nowNanos + LOOKUP_INTERVAL_NANOS);
        cluster.onSilent(broker);
        long sinceLookupNanos = nowNanos - lookedUpNanos;
        if (!lookingUp && (sinceLookupNanos >= intervalNanos || expectsTakeover(-leftNanos.getAsLong()))) {
            intervalNanos = sinceLookupNanos > 2 * LONGEST_INTERVAL_NANOS
                    ? LOOKUP_INTERVAL_NANOS
                    : Math.min(LONGEST_INTERVAL_NANOS, 2 * intervalNanos);
            lookedUpNanos = nowNanos;
            lookingUp = true;
            Futures.then(
                    loop,
                    cluster.lookUp(streamsByLog().values().stream().distinct().toList(), hidden -> {}),
                    routes -> {
                        lookingUp = false;
                        connections.leaveFormerOwners(routes.values());
                    },
                    failure -> lookingUp = false);
        }
    }

    /**
     * Whether the logs would move about now, had the broker stopped after its last answer or before the oldest call.
     */
    private boolean expectsTakeover(long overdueForNanos) {
        long silentNanos = loop.nanoTime() - answeredNanos;
        return silentNanos >= EARLIEST_TAKEOVER_NANOS
                && Math.min(silentNanos, overdueForNanos) <= LATEST_TAKEOVER_NANOS;
    }

    /** The cluster was reached, or the address would not be known. So the address may be right only for others. */
    private Failure explain(Failure failure) {
        boolean unreached = failure.is(ErrorCode.UNREACHABLE)
                || failure.is(ErrorCode.DISCONNECTED)
                || failure.is(ErrorCode.WRONG_CLUSTER);
        return everAnswered || !unreached || connections.isClosed()
                ? failure
                : failure.error()
                        .because("Node " + broker.nodeId() + " advertises " + broker.address()
                                + ", which this client cannot reach. " + failure.message()
                                + " If the node is up, correct its advertise setting,"
                                + " or connect to its external listener.");
    }

    private final class Call<R> implements Reply<R> {
        private final Subject subject;
        private final Reply<R> reply;
        private final long overdueNanos;
        private final List<Produce.Section> parts;
        private final int core;

        Call(Subject subject, Reply<R> reply, long overdueNanos, List<Produce.Section> parts, int core) {
            this.parts = parts;
            this.core = core;
            this.subject = subject;
            this.reply = reply;
            this.overdueNanos = overdueNanos;
        }

        @Override
        public void ok(R response, ByteBuf payload) {
            calls.remove(this);
            answeredNanos = loop.nanoTime();
            everAnswered = true;
            parts.forEach(part -> paths.onCallEnded(part.logId(), part.bytes() + payload.readableBytes()));
            reply.ok(response, payload);
        }

        @Override
        public void fail(Failure failure) {
            calls.remove(this);
            if (core != Hello.ANY_CORE && (failure.is(ErrorCode.UNREACHABLE) || failure.is(ErrorCode.DISCONNECTED))) {
                paths.fallBack();
            }
            parts.forEach(part -> paths.onCallEnded(part.logId(), 0));
            reply.fail(explain(failure));
        }
    }
}
