package io.braid.internal.backup;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Counter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Admits restores, and lets others learn which ones overlap their work. It belongs to the loop of its peers. */
final class Restores {
    private static final int MAX_RUNNING = 2;
    private static final int MAX_WAITING = 1000;

    private record Job(RestoreReplica request, List<Reply<RestoreReplica.Result>> replies) {}

    private final Storage storage;
    private final Logs logs;
    private final Sources.Peers peers;
    private final Throttle throttle;
    private final RepairTally tally;
    private final ReadErrors readErrors;
    private final Map<Long, Job> jobs = new HashMap<>();
    private final ArrayDeque<Job> waiting = new ArrayDeque<>();
    private final Map<Long, Restore> running = new TreeMap<>();
    private final List<Watch> watches = new ArrayList<>();
    private Runnable afterEach = () -> {};

    Restores(Storage storage, Logs logs, Sources.Peers peers, Counter repairedBytes) {
        this.storage = storage;
        this.logs = logs;
        this.peers = peers;
        this.throttle =
                new Throttle(storage.threads().repairer(), storage.config().repairBytesPerSecond());
        this.tally = new RepairTally(storage.threads().repairer(), repairedBytes);
        this.readErrors = new ReadErrors(storage.threads().repairer());
    }

    /** May be called on any thread. */
    void submit(RestoreReplica request, Reply<RestoreReplica.Result> reply) {
        peers.loop().execute(() -> admit(request, reply));
    }

    void afterEach(Runnable listener) {
        afterEach = listener;
    }

    /** What the coordinator has said of the segment until now is out of date. */
    void tellWatches(long segmentId) {
        watches.forEach(watch -> watch.segmentIds.add(segmentId));
    }

    Watch watch() {
        Watch watch = new Watch();
        watches.add(watch);
        return watch;
    }

    /** Once the loops have stopped. */
    void close() {
        running.values().forEach(Restore::close);
    }

    private void admit(RestoreReplica request, Reply<RestoreReplica.Result> reply) {
        Job job = jobs.get(request.segmentId());
        if (job != null && job.request.logId() == request.logId() && job.request.length() == request.length()) {
            job.replies.add(reply);
        } else if (job != null) {
            reply.fail(ErrorCode.UNAVAILABLE.because(
                    "Segment " + request.segmentId() + " is still being restored to another length."));
        } else if (waiting.size() == MAX_WAITING) {
            reply.fail(ErrorCode.UNAVAILABLE.because(MAX_WAITING + " restores are waiting on this backup."));
        } else {
            job = new Job(request, new ArrayList<>(List.of(reply)));
            jobs.put(request.segmentId(), job);
            tellWatches(request.segmentId());
            waiting.add(job);
            startNext();
        }
    }

    private void startNext() {
        if (running.size() == MAX_RUNNING || waiting.isEmpty()) {
            return;
        }
        Job job = waiting.remove();
        RestoreReplica request = job.request;
        Reply<RestoreReplica.Result> reply = Reply.of(
                result -> finish(job, each -> each.ok(result)), failure -> finish(job, each -> each.fail(failure)));
        Executor afterRelease = outcome -> logs.execute(request.logId(), log -> {
            log.afterRestore(request.segmentId());
            peers.loop().execute(outcome);
        });
        Loop repairer = storage.threads().repairer();
        Sources sources = new Sources(peers, repairer, request.sources());
        Restore restore = new Restore(storage, request, sources, throttle, tally, readErrors, reply.on(afterRelease));
        running.put(request.segmentId(), restore);
        logs.execute(
                request.logId(),
                log -> log.beforeRestore(
                        request.segmentId(), request.length(), () -> repairer.execute(restore::start)));
    }

    private void finish(Job job, Consumer<Reply<RestoreReplica.Result>> answer) {
        jobs.remove(job.request.segmentId());
        running.remove(job.request.segmentId());
        job.replies.forEach(answer);
        afterEach.run();
        startNext();
    }

    /** Gathers the segments that have a restore, or are found dropped, at any time from its creation to its end. */
    final class Watch {
        private final Set<Long> segmentIds = ConcurrentHashMap.newKeySet();

        private Watch() {
            segmentIds.addAll(jobs.keySet());
        }

        /** Any thread may ask. */
        boolean has(long segmentId) {
            return segmentIds.contains(segmentId);
        }

        Set<Long> end() {
            watches.remove(this);
            return segmentIds;
        }
    }
}
