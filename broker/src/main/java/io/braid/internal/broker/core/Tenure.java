package io.braid.internal.broker.core;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A core's hold on one log for one epoch. Whatever works on the log waits and calls through here, so that all of it
 * stops at once when the tenure ends: no reply or timer arrives afterwards.
 */
public final class Tenure {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);

    private final Core core;
    private final int logId;
    private final int epoch;
    private final List<Runnable> endActions = new ArrayList<>();
    private boolean over;

    public Tenure(Core core, int logId, int epoch) {
        this.core = core;
        this.logId = logId;
        this.epoch = epoch;
    }

    public static Failure notOwner(int logId) {
        return ErrorCode.NOT_OWNER.because("The broker is not serving log " + logId
                + ", or is still recovering it. If that lasts, `braid cluster status` says why.");
    }

    public Core core() {
        return core;
    }

    public int logId() {
        return logId;
    }

    public int epoch() {
        return epoch;
    }

    public boolean isOver() {
        return over;
    }

    public void onEnd(Runnable action) {
        endActions.add(action);
    }

    public void end() {
        if (!over) {
            over = true;
            endActions.forEach(Runnable::run);
        }
    }

    /** {@code task}, made to do nothing once the tenure is over. */
    public Runnable guard(Runnable task) {
        return () -> {
            if (!over) {
                task.run();
            }
        };
    }

    public Loop.Timer schedule(long delayMillis, Runnable task) {
        return core.loop().schedule(TimeUnit.MILLISECONDS.toNanos(delayMillis), guard(task));
    }

    public Backoff newBackoff() {
        return new Backoff(core.loop(), 10, 250);
    }

    public Endpoint coordinator() {
        return guard(core.peers().coordinator());
    }

    public Endpoint backup(int nodeId) {
        return guard(core.peers().backup(nodeId));
    }

    public Endpoint backupReader(int nodeId) {
        return guard(core.peers().backupReader(nodeId));
    }

    /** Asks the coordinator until it answers. The request must be safe to repeat. */
    public <R> void insist(Request<R> request, Consumer<R> onResponse) {
        insist(request, onResponse, newBackoff());
    }

    private <R> void insist(Request<R> request, Consumer<R> onResponse, Backoff backoff) {
        coordinator().call(request, onResponse, failure -> {
            if (!failure.retriable()) {
                LOG.warn("The coordinator refused {}: {}", request, failure.message());
            }
            backoff.retry(guard(() -> insist(request, onResponse, backoff)));
        });
    }

    private Endpoint guard(Endpoint endpoint) {
        return new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                endpoint.call(request, payload, guard(reply));
            }
        };
    }

    private <R> Reply<R> guard(Reply<R> reply) {
        return Reply.withPayload(
                (response, payload) -> {
                    if (over) {
                        payload.release();
                    } else {
                        reply.ok(response, payload);
                    }
                },
                failure -> {
                    if (!over && failure.is(ErrorCode.FENCED)) {
                        LOG.info("Log {} is no longer this broker's at epoch {}.", logId, epoch);
                        end();
                    } else if (!over) {
                        reply.fail(failure);
                    }
                });
    }
}
