package io.braid.internal.broker;

import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LocateCores;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/** A broker's cores, the hand-overs between them, and which of them owns which log. */
final class Cores {
    /** The core that watches the coordinator, and decides where logs go. */
    static final int LEADING = 0;

    private static final int NO_CORE = -1;

    /** A log is to go to {@code core} in any epoch after this one. */
    private record Intent(int logId, int epoch, int core) {}

    private final List<CoreLogs> cores;

    /** Made when first needed. Only core {@code from} touches row {@code from}. */
    private final @Nullable Handover[][] handovers;

    private final List<Hold> holds;

    /** Replaced whole, never changed. */
    private volatile Int2IntHashMap coreByLog = new Int2IntHashMap(NO_CORE);

    private volatile boolean revealed;

    // These two belong to the leading core.
    private List<WatchLogs.Assignment> assignments = List.of();
    private @Nullable Intent intent;

    Cores(List<CoreLogs> cores) {
        this.holds = Stream.generate(Hold::new).limit(cores.size()).toList();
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

    /** Has {@link #locate} answer, for a node that takes connections to the core that they ask for. */
    void reveal() {
        revealed = true;
    }

    LocateCores.Result locate(LocateCores request) {
        return new LocateCores.Result(IntStream.of(revealed ? request.logIds() : new int[0])
                .map(logId -> ownerOf(logId, Hello.ANY_CORE))
                .toArray());
    }

    /** Only for that core's own use. */
    Hold hold(int core) {
        return holds.get(core);
    }

    /** Called on the leading core, as is all that follows. Runs {@code task} on each core, with that core's index. */
    void onEach(IntConsumer task) {
        IntStream.range(0, cores.size()).forEach(core -> run(LEADING, core, () -> task.accept(core)));
    }

    List<WatchLogs.Assignment> assignments() {
        return assignments;
    }

    void intend(int logId, int epoch, int core) {
        intent = new Intent(logId, epoch, core);
    }

    void forgetIntent() {
        intent = null;
    }

    /** A log stays on its core. A new one goes to the core that has fewest of its pool, and then fewest in all. */
    void assign(List<WatchLogs.Assignment> latest) {
        Int2IntHashMap before = coreByLog;
        Int2IntHashMap after = new Int2IntHashMap(NO_CORE);
        List<List<WatchLogs.Assignment>> shares = Stream.<List<WatchLogs.Assignment>>generate(ArrayList::new)
                .limit(cores.size())
                .toList();
        Map<Integer, int[]> pools = new HashMap<>();
        List<WatchLogs.Assignment> knownFirst = new ArrayList<>(latest);
        knownFirst.sort(Comparator.comparing(assignment -> !before.containsKey(assignment.logId())));
        for (WatchLogs.Assignment assignment : knownFirst) {
            int[] pool = pools.computeIfAbsent(assignment.pool(), key -> new int[cores.size()]);
            int core = before.get(assignment.logId());
            if (intent != null && intent.logId == assignment.logId() && assignment.epoch() > intent.epoch) {
                core = intent.core;
                intent = null;
            } else if (core == NO_CORE) {
                core = Collections.min(
                        IntStream.range(0, cores.size()).boxed().toList(),
                        Comparator.<Integer>comparingInt(each -> pool[each])
                                .thenComparingInt(each -> shares.get(each).size()));
            }
            pool[core]++;
            shares.get(core).add(assignment);
            after.put(assignment.logId(), core);
        }
        assignments = latest;
        coreByLog = after;
        onEach(core -> get(core).assign(shares.get(core)));
    }
}
