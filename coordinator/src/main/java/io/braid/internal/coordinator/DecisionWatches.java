package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.WatchDecisions;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The logs that wait for decisions. A decision never changes, so they are answered from this leader's own state. */
final class DecisionWatches {
    private static final int MAX_WAIT_MILLIS = 60_000;

    private final Loop loop;
    private final ClusterState state;

    /** By log. A newer watch ends the one before it. */
    private final Map<Integer, Watch> waiting = new TreeMap<>();

    private long wokenVersion;

    private record Watch(WatchDecisions request, Reply<WatchDecisions.Result> reply, Loop.Timer deadline) {}

    DecisionWatches(Loop loop, ClusterState state) {
        this.loop = loop;
        this.state = state;
    }

    void watch(WatchDecisions request, Reply<WatchDecisions.Result> reply) {
        WatchDecisions.Result page = page(request);
        if (!page.decisions().isEmpty() || request.waitMillis() <= 0) {
            reply.ok(page);
            return;
        }
        end(request.logId());
        long waitNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(request.waitMillis(), MAX_WAIT_MILLIS));
        waiting.put(request.logId(), new Watch(request, reply, loop.schedule(waitNanos, () -> end(request.logId()))));
    }

    /** Call it after every change of the state. */
    void wakeChanged() {
        if (wokenVersion != state.transactions.version()) {
            wokenVersion = state.transactions.version();
            for (Watch watch : List.copyOf(waiting.values())) {
                Log log = state.logs.find(watch.request().logId());
                if (log != null && log.decisions.hasAfter(watch.request().version())) {
                    end(log.id);
                }
            }
        }
    }

    void failAll(Failure failure) {
        for (Watch watch : waiting.values()) {
            watch.deadline().cancel();
            watch.reply().fail(failure);
        }
        waiting.clear();
    }

    private void end(int logId) {
        Watch watch = waiting.remove(logId);
        if (watch != null) {
            watch.deadline().cancel();
            Refused.deliver(Refused.outcomeOf(() -> page(watch.request())), watch.reply());
        }
    }

    /** Only applying may say FENCED, since this state can be stale. */
    private WatchDecisions.Result page(WatchDecisions request) {
        Log log = state.logs.find(request.logId());
        if (log == null || log.epoch != request.epoch()) {
            throw new Refused(ErrorCode.UNAVAILABLE, "Log " + request.logId() + " has another epoch here.");
        }
        return log.decisions.pageAfter(request.version());
    }
}
