package io.braid.internal.flink.source;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs on the source coordinator's one worker thread, where it also connects, so that the coordinator never waits. */
final class DiscoveryWorker implements Callable<Discovery.Round> {
    private final SourceSettings settings;
    private final Discovered restored;
    private final boolean byGroup;
    private @Nullable Discovery discovery;

    private @Nullable Survey survey;
    private boolean closed;

    DiscoveryWorker(SourceSettings settings, Discovered restored, boolean byGroup) {
        this.settings = settings;
        this.restored = restored;
        this.byGroup = byGroup;
    }

    @Override
    public Discovery.Round call() {
        if (discovery == null) {
            discovery = new Discovery(settings, keep(new Survey(settings)), restored, byGroup);
        }
        return discovery.run();
    }

    /** For any thread. It fails a round that is running. */
    synchronized void close() {
        closed = true;
        if (survey != null) {
            survey.close();
        }
    }

    private synchronized Survey keep(Survey connected) {
        survey = connected;
        if (closed) {
            connected.close();
        }
        return connected;
    }
}
