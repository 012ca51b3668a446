package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LocateCores;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Loop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Which of the connections to one broker each log's calls take. All take the common one until the client is busy with
 * several of the broker's cores. A log changes its connection only while it has no call under way. Owned by the loop.
 */
final class CorePaths {
    private static final long REVIEW_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How long a node that moves or takes no more connections is left alone. */
    private static final long DECLINED_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** A fetch session may be tied to its connection, and has ended by then. */
    private static final long UNUSED_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** What a core must take to get a connection of its own. Below this, the smaller requests would cost more. */
    private static final long BUSY_BYTES_PER_SECOND = 2 << 20;

    private static final class Path {
        int core = Hello.ANY_CORE;
        int wantedCore = Hello.ANY_CORE;
        int calls;
        long bytes;
        long usedNanos;
    }

    private final Loop loop;
    private final Supplier<Endpoint> common;
    private final Map<Integer, Path> byLog = new HashMap<>();
    private final Set<Path> changing = new HashSet<>();
    private long countedSinceNanos;
    private long nextReviewNanos;
    private int width = 1;
    private boolean split;

    CorePaths(Loop loop, Supplier<Endpoint> common) {
        this.loop = loop;
        this.common = common;
        this.countedSinceNanos = loop.nanoTime();
        this.nextReviewNanos = countedSinceNanos + REVIEW_NANOS;
    }

    int coreOf(int logId) {
        Path path = byLog.get(logId);
        return path == null ? Hello.ANY_CORE : path.core;
    }

    /** Whether a log has ever been sent to a core's own connection. */
    boolean isSplit() {
        return split;
    }

    /** How many connections are in use. */
    int width() {
        return width;
    }

    /** Whether a log waits for its calls to end. */
    boolean isChanging() {
        return !changing.isEmpty();
    }

    void onCall(int logId) {
        byLog.computeIfAbsent(logId, key -> new Path()).calls++;
    }

    void onCallEnded(int logId, int bytes) {
        Path path = requireNonNull(byLog.get(logId));
        path.calls--;
        path.bytes += bytes;
        path.usedNanos = loop.nanoTime();
        want(path, path.wantedCore);
        if (loop.nanoTime() - nextReviewNanos >= 0) {
            review();
        }
    }

    /** For when a core's own connection fails: the node may have no room for it. */
    void fallBack() {
        byLog.values().forEach(path -> want(path, Hello.ANY_CORE));
        width = 1;
        nextReviewNanos = loop.nanoTime() + DECLINED_NANOS;
    }

    private void review() {
        double seconds = (loop.nanoTime() - countedSinceNanos) / 1e9;
        countedSinceNanos = loop.nanoTime();
        nextReviewNanos = countedSinceNanos + REVIEW_NANOS;
        byLog.values().removeIf(path -> path.calls == 0 && loop.nanoTime() - path.usedNanos > UNUSED_NANOS);
        int[] logIds = byLog.keySet().stream().mapToInt(Integer::intValue).toArray();
        long[] rates = IntStream.of(logIds)
                .mapToLong(logId -> (long) (requireNonNull(byLog.get(logId)).bytes / seconds))
                .toArray();
        byLog.values().forEach(path -> path.bytes = 0);
        if (logIds.length > 1 && LongStream.of(rates).sum() >= 2 * BUSY_BYTES_PER_SECOND) {
            common.get().call(new LocateCores(logIds), found -> choose(logIds, rates, found.cores()), failure -> {});
        }
    }

    private void choose(int[] logIds, long[] rates, int[] cores) {
        if (cores.length != logIds.length) {
            nextReviewNanos = loop.nanoTime() + DECLINED_NANOS;
            return;
        }
        Map<Integer, Long> busy = new HashMap<>();
        for (int i = 0; i < cores.length; i++) {
            busy.merge(cores[i], rates[i], Long::sum);
        }
        busy.values().removeIf(rate -> rate < BUSY_BYTES_PER_SECOND);
        for (int i = 0; i < cores.length; i++) {
            Path path = byLog.get(logIds[i]);
            // The node itself moves the common connection to a core that takes most of it.
            if (path != null && path.wantedCore != cores[i]) {
                want(path, busy.size() > 1 && busy.containsKey(cores[i]) ? cores[i] : Hello.ANY_CORE);
            }
        }
        width = (int) Math.max(
                1,
                byLog.values().stream()
                        .mapToInt(path -> path.wantedCore)
                        .distinct()
                        .count());
    }

    private void want(Path path, int core) {
        path.wantedCore = core;
        split |= core != Hello.ANY_CORE;
        if (path.calls > 0 && path.core != core) {
            changing.add(path);
        } else {
            path.core = core;
            changing.remove(path);
        }
    }
}
