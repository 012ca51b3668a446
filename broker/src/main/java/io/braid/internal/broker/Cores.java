package io.braid.internal.broker;

import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/** A broker's cores, the hand-overs between them, and which of them owns which log. */
final class Cores {
    private static final int NO_CORE = -1;

    private final List<CoreLogs> cores;

    /** Made when first needed. Only core {@code from} touches row {@code from}. */
    private final @Nullable Handover[][] handovers;

    /** Replaced whole, never changed. */
    private volatile Int2IntHashMap coreByLog = new Int2IntHashMap(NO_CORE);

    Cores(List<CoreLogs> cores) {
        this.cores = List.copyOf(cores);
        this.handovers = new Handover[cores.size()][cores.size()];
    }

    CoreLogs get(int index) {
        return cores.get(index);
    }

    List<CoreLogs> all() {
        return cores;
    }

    /** The core that owns the log, or {@code otherwise} when none does. */
    int ownerOf(int logId, int otherwise) {
        return coreByLog.getOrDefault(logId, otherwise);
    }

    /** Called on core {@code from}: runs {@code task} on core {@code to}, at once if that is the same. */
    void run(int from, int to, Runnable task) {
        if (from == to) {
            task.run();
            return;
        }
        Handover handover = handovers[from][to];
        if (handover == null) {
            handover = new Handover(get(from).core().loop(), get(to).core().loop());
            handovers[from][to] = handover;
        }
        handover.execute(task);
    }

    /** A reply to be used on core {@code owner} that reaches {@code reply} on core {@code origin}. */
    <R> Reply<R> replyFrom(int owner, int origin, Reply<R> reply) {
        return owner == origin ? reply : reply.on(task -> run(owner, origin, task));
    }

    /** Called on core {@code from}. A log stays on its core, and a new one goes to the core that has fewest. */
    void assign(int from, List<WatchLogs.Assignment> assignments) {
        Int2IntHashMap before = coreByLog;
        Int2IntHashMap after = new Int2IntHashMap(NO_CORE);
        List<List<WatchLogs.Assignment>> shares = Stream.<List<WatchLogs.Assignment>>generate(ArrayList::new)
                .limit(cores.size())
                .toList();
        List<WatchLogs.Assignment> knownFirst = new ArrayList<>(assignments);
        knownFirst.sort(Comparator.comparing(assignment -> !before.containsKey(assignment.logId())));
        for (WatchLogs.Assignment assignment : knownFirst) {
            int core = before.get(assignment.logId());
            if (core == NO_CORE) {
                core = shares.indexOf(Collections.min(shares, Comparator.comparingInt(List::size)));
            }
            shares.get(core).add(assignment);
            after.put(assignment.logId(), core);
        }
        coreByLog = after;
        for (int i = 0; i < cores.size(); i++) {
            CoreLogs logs = get(i);
            List<WatchLogs.Assignment> share = shares.get(i);
            run(from, i, () -> logs.assign(share));
        }
    }
}
