package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Leave;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The nodes that wait, before they stop, for their logs to be settled elsewhere. */
final class Departures {
    private final Loop loop;
    private final Logs logs;
    private final Proposals proposals;
    private final Map<Integer, Departure> waiting = new TreeMap<>();

    private record Departure(Reply<Done> reply, Loop.Timer deadline) {}

    Departures(Loop loop, Logs logs, Proposals proposals) {
        this.loop = loop;
        this.logs = logs;
        this.proposals = proposals;
    }

    void leave(Leave request, Reply<Done> reply) {
        int nodeId = request.nodeId();
        long deadlineNanos = loop.nanoTime() + TimeUnit.MILLISECONDS.toNanos(request.waitMillis());
        Consumer<Done> await = done -> {
            // This is a retry if the node is waiting already, and the first request has been given up.
            release(nodeId);
            Loop.Timer deadline = loop.schedule(Math.max(0, deadlineNanos - loop.nanoTime()), () -> release(nodeId));
            waiting.put(nodeId, new Departure(reply, deadline));
            releaseSettled();
        };
        proposals.write(new Command.MarkLeaving(new Run(nodeId, request.incarnation())), Reply.of(await, reply::fail));
    }

    /** Call it after every change of the state. */
    void releaseSettled() {
        for (int nodeId : List.copyOf(waiting.keySet())) {
            if (logs.all().stream().noneMatch(log -> log.handedOverBy == nodeId && log.broker.takesLogs())) {
                release(nodeId);
            }
        }
    }

    void failAll(Failure failure) {
        for (Departure departure : waiting.values()) {
            departure.deadline().cancel();
            departure.reply().fail(failure);
        }
        waiting.clear();
    }

    private void release(int nodeId) {
        Departure departure = waiting.remove(nodeId);
        if (departure != null) {
            departure.deadline().cancel();
            departure.reply().ok(Done.DONE);
        }
    }
}
