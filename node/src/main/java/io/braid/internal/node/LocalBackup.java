package io.braid.internal.node;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.ReadRanges;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * One loop's way to the backup in its own process. Like a connection it replies later, and gives up on a call that a
 * hung disk holds. It counts its own ticks, so a pause of the process fails nothing.
 */
final class LocalBackup implements Endpoint {
    private static final long TICK_MILLIS = 1000;

    private final Endpoint service;
    private final Loop loop;
    private final long timeoutMillis;
    private final Set<Call<?>> pending = new LinkedHashSet<>();
    private boolean ticking;

    /** Reads that were given up and are still held. Later ones go to other replicas at once instead of behind them. */
    private int heldReads;

    LocalBackup(Endpoint service, Loop loop, Duration timeout) {
        this.service = service;
        this.loop = loop;
        this.timeoutMillis = timeout.toMillis();
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        boolean read = request instanceof ReadLane
                || request instanceof ReadEntries
                || request instanceof ReadRanges
                || request instanceof ListRows;
        if (read && heldReads > 0) {
            payload.release();
            loop.execute(() -> reply.fail(overdue()));
            return;
        }
        Call<R> call = new Call<>(reply, read, timeoutMillis + request.waitMillis());
        pending.add(call);
        tickLater();
        service.call(request, payload, call.on(loop));
    }

    private void tickLater() {
        if (!ticking && !pending.isEmpty()) {
            ticking = true;
            loop.schedule(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS), this::tick);
        }
    }

    private void tick() {
        ticking = false;
        List.copyOf(pending).forEach(Call::age);
        tickLater();
    }

    private Failure overdue() {
        return ErrorCode.DISCONNECTED.because("This node's backup did not answer within " + timeoutMillis + " ms.");
    }

    private final class Call<R> implements Reply<R> {
        private final Reply<R> reply;
        private final boolean read;
        private long leftMillis;

        Call(Reply<R> reply, boolean read, long leftMillis) {
            this.reply = reply;
            this.read = read;
            this.leftMillis = leftMillis;
        }

        @Override
        public void ok(R response, ByteBuf payload) {
            if (end()) {
                reply.ok(response, payload);
            } else {
                payload.release();
            }
        }

        @Override
        public void fail(Failure failure) {
            if (end()) {
                reply.fail(failure);
            }
        }

        void age() {
            leftMillis -= TICK_MILLIS;
            if (leftMillis < 0) {
                pending.remove(this);
                heldReads += read ? 1 : 0;
                reply.fail(overdue());
            }
        }

        /** Returns whether the caller still waits. */
        private boolean end() {
            boolean awaited = pending.remove(this);
            heldReads -= read && !awaited ? 1 : 0;
            return awaited;
        }
    }
}
