package io.braid.internal.client.cluster;

import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks streams up in the background, many in one request and one request at a time, until it has an answer. */
public final class RouteFinder {
    private static final long REFRESH_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Hears of each name that was asked for. */
    public interface Listener {
        /** {@code route} is null when there is no such stream. */
        void onRoute(String name, @Nullable Route route);
    }

    private final Cluster cluster;
    private final Loop loop;
    private final Listener listener;
    private final Backoff backoff;
    private final OncePerTurn lookUp;
    private final Set<String> wanted = new LinkedHashSet<>();
    private final Set<String> doubted = new LinkedHashSet<>();
    private String trouble = "";
    private boolean busy;
    private boolean closed;

    public RouteFinder(Cluster cluster, Listener listener) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.listener = listener;
        this.backoff = new Backoff(loop, 20, 1000);
        this.lookUp = new OncePerTurn(loop, this::lookUp);
    }

    public void find(String name) {
        wanted.add(name);
        lookUp.request();
    }

    /** As {@link #find}, but after a delay that gathers the names and limits the rate: failures come in floods. */
    public void refresh(String name) {
        if (doubted.add(name) && doubted.size() == 1) {
            loop.schedule(REFRESH_DELAY_NANOS, () -> {
                doubted.forEach(this::find);
                doubted.clear();
            });
        }
    }

    /** Why the last lookup failed, or empty. */
    public String trouble() {
        return trouble;
    }

    public void close() {
        closed = true;
    }

    private void lookUp() {
        if (busy || closed || wanted.isEmpty()) {
            return;
        }
        busy = true;
        List<String> names = List.copyOf(wanted);
        wanted.clear();
        Futures.then(loop, cluster.lookUp(names), routes -> onRoutes(names, routes), failure -> {
            trouble = String.valueOf(failure.getMessage());
            wanted.addAll(names);
            backoff.retry(this::goOn);
        });
    }

    private void onRoutes(List<String> names, Map<String, Route> routes) {
        trouble = "";
        backoff.reset();
        goOn();
        if (!closed) {
            names.forEach(name -> listener.onRoute(name, routes.get(name)));
        }
    }

    private void goOn() {
        busy = false;
        lookUp.request();
    }
}
