package io.braid.internal.client.cluster;

import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps a {@link WatchStreams} waiting at the coordinator for as long as anyone listens. Owned by the loop. */
public final class StreamWatch {
    private static final int WAIT_MILLIS = 5000;

    private final Cluster cluster;
    private final Loop loop;
    private final String prefix;
    private final boolean alteredOnly;
    private final Backoff afterFailure;
    private final Set<Consumer<StreamEntry>> listeners = new LinkedHashSet<>();

    private long version;
    /** Counts the fresh starts, so that an answer to an earlier one is known. */
    private int run;

    public StreamWatch(Cluster cluster, String prefix, boolean alteredOnly) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.prefix = prefix;
        this.alteredOnly = alteredOnly;
        this.afterFailure = new Backoff(loop, 250, 2000);
    }

    /** The listener hears of every change after {@code since}, maybe twice, until the returned task is run. */
    public Runnable listen(long since, Consumer<StreamEntry> listener) {
        if (listeners.isEmpty() || since < version) {
            version = since;
            int thisRun = ++run;
            loop.execute(() -> ask(thisRun));
        }
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    private void ask(int thisRun) {
        if (thisRun != run || listeners.isEmpty()) {
            return;
        }
        Futures.then(
                loop,
                cluster.ask(new WatchStreams(prefix, version, alteredOnly, WAIT_MILLIS)),
                changes -> {
                    if (thisRun == run) {
                        afterFailure.reset();
                        version = changes.version();
                        List.copyOf(listeners).forEach(changes.streams()::forEach);
                        ask(thisRun);
                    }
                },
                failure -> afterFailure.retry(() -> ask(thisRun)));
    }
}
