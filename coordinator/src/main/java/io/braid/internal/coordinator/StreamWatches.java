package io.braid.internal.coordinator;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** The clients that wait for streams to be created or altered. They are answered from this leader's own state. */
final class StreamWatches {
    static final int MAX_WATCHES = 10_000;

    /** How many streams a page looks at, whether they match or not. */
    static final int PAGE_STREAMS = Limits.MAX_NAMES_PER_REQUEST;

    private static final int MAX_WAIT_MILLIS = 60_000;

    /** About how many streams are looked at before the loop's other work gets a turn. */
    private static final int SLICE = 5 * PAGE_STREAMS;

    private static final long SLICE_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Loop loop;
    private final ClusterState state;

    /** Those first that are furthest behind. */
    private final NavigableSet<Watch> waiting = new TreeSet<>(
            Comparator.<Watch>comparingLong(watch -> watch.version).thenComparingLong(watch -> watch.id));

    private long lastWatchId;
    private boolean sliceScheduled;

    private final class Watch {
        final long id = ++lastWatchId;
        final WatchStreams request;
        final Reply<WatchStreams.Result> reply;
        final Loop.Timer deadline;

        /** Nothing that matches has changed up to here. */
        long version;

        Watch(WatchStreams request, Reply<WatchStreams.Result> reply, long version) {
            this.request = request;
            this.reply = reply;
            this.version = version;
            long waitNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(request.waitMillis(), MAX_WAIT_MILLIS));
            this.deadline = loop.schedule(waitNanos, this::expire);
        }

        private void expire() {
            waiting.remove(this);
            reply.ok(pageAfter(version, request));
        }
    }

    StreamWatches(Loop loop, ClusterState state) {
        this.loop = loop;
        this.state = state;
    }

    void watch(WatchStreams request, Reply<WatchStreams.Result> reply) {
        WatchStreams.Result page = pageAfter(request.version(), request);
        if (isNews(page) || request.waitMillis() <= 0) {
            reply.ok(page);
        } else if (waiting.size() >= MAX_WATCHES) {
            reply.fail(ErrorCode.UNAVAILABLE.because("The coordinator holds too many watches of streams. Try again."));
        } else {
            waiting.add(new Watch(request, reply, page.version()));
        }
    }

    /** Call it after every change of the state. */
    void wakeChanged() {
        if (!sliceScheduled) {
            wakeSlice();
        }
    }

    void failAll(Failure failure) {
        while (!waiting.isEmpty()) {
            Watch watch = waiting.pollFirst();
            watch.deadline.cancel();
            watch.reply.fail(failure);
        }
    }

    private void wakeSlice() {
        long work = 0;
        while (work < SLICE && isAnyBehind()) {
            Watch watch = waiting.pollFirst();
            WatchStreams.Result page = pageAfter(watch.version, watch.request);
            work += Math.min(PAGE_STREAMS, page.version() - watch.version);
            if (isNews(page)) {
                watch.deadline.cancel();
                watch.reply.ok(page);
            } else {
                watch.version = page.version();
                waiting.add(watch);
            }
        }
        sliceScheduled = isAnyBehind();
        if (sliceScheduled) {
            loop.schedule(SLICE_GAP_NANOS, this::wakeSlice);
        }
    }

    private boolean isAnyBehind() {
        return !waiting.isEmpty() && waiting.first().version < state.counters.lastLanesVersion;
    }

    private static boolean isNews(WatchStreams.Result page) {
        return page.more() || !page.streams().isEmpty();
    }

    private WatchStreams.Result pageAfter(long version, WatchStreams request) {
        List<StreamEntry> page = new ArrayList<>();
        Iterator<PlacedStream> changed = state.streams
                .byVersion(request.alteredOnly())
                .tailMap(version, false)
                .values()
                .iterator();
        for (int seen = 1; changed.hasNext(); seen++) {
            PlacedStream stream = changed.next();
            if (stream.name.startsWith(request.prefix()) && !ConsumerGroupHome.is(stream)) {
                page.add(stream.entry());
            }
            if (seen == PAGE_STREAMS && changed.hasNext()) {
                return new WatchStreams.Result(stream.version, true, page);
            }
        }
        return new WatchStreams.Result(Math.max(version, state.counters.lastLanesVersion), false, page);
    }
}
