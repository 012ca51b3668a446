package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The brokers that wait for a change to their logs. */
final class Watches {
    private static final int MAX_WATCHES = 16 * Nodes.MAX_NODES;
    private static final int MAX_WAIT_MILLIS = 60_000;

    private final Loop loop;
    private final Nodes nodes;
    private final Proposals proposals;
    private final Map<Long, Watch> waiting = new LinkedHashMap<>();
    private long lastWatchId;

    private record Watch(long id, WatchLogs request, Reply<WatchLogs.Result> reply, Loop.Timer deadline) {}

    Watches(Loop loop, Nodes nodes, Proposals proposals) {
        this.loop = loop;
        this.nodes = nodes;
        this.proposals = proposals;
    }

    void watch(WatchLogs request, Reply<WatchLogs.Result> reply) {
        if (!nodes.contains(request.nodeId()) || hasNews(request)) {
            // The broker may have heard from a later leader, and must not be taken back to an older answer.
            proposals.read(() -> answer(request), reply);
        } else if (waiting.size() >= MAX_WATCHES) {
            reply.fail(ErrorCode.UNAVAILABLE.because("The coordinator holds too many watches. Try again."));
        } else {
            long id = ++lastWatchId;
            long waitNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(request.waitMillis(), MAX_WAIT_MILLIS));
            waiting.put(id, new Watch(id, request, reply, loop.schedule(waitNanos, () -> end(id))));
        }
    }

    void wakeChanged() {
        List<Watch> changed = waiting.values().stream()
                .filter(watch -> hasNews(watch.request()))
                .toList();
        changed.forEach(watch -> end(watch.id()));
    }

    void failAll(Failure failure) {
        for (Watch watch : waiting.values()) {
            watch.deadline().cancel();
            watch.reply().fail(failure);
        }
        waiting.clear();
    }

    private boolean hasNews(WatchLogs request) {
        Node node = nodes.get(request.nodeId());
        return node.watchVersion != request.version() || node.registration.incarnation() != request.incarnation();
    }

    private void end(long id) {
        Watch watch = requireNonNull(waiting.remove(id));
        watch.deadline().cancel();
        Refused.deliver(Refused.outcomeOf(() -> answer(watch.request())), watch.reply());
    }

    private WatchLogs.Result answer(WatchLogs request) {
        Node node = nodes.running(new Run(request.nodeId(), request.incarnation()));
        return new WatchLogs.Result(
                node.watchVersion,
                node.logs.values().stream().map(Log::assignment).toList(),
                nodes.addresses(),
                nodes.all().stream()
                        .filter(other -> other.down)
                        .mapToInt(Node::id)
                        .toArray());
    }
}
