package io.braid.internal.client.cluster;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks streams up in the background, many in one request and one request at a time, until it has an answer. */
public final class RouteFinder {

    /** Hears of each name that was asked for. */
    public interface Listener {
        /** {@code route} is null when there is no such stream. */
        void onRoute(String name, @Nullable Route route);
    }

    private final Cluster cluster;
    private final Loop loop;
    private final Listener listener;
    private final Connections connections;
    private final Pacing afterFailure;
    private final Pacing betweenRefreshes;
    private final OncePerTurn lookUp;
    private final Set<String> wanted = new LinkedHashSet<>();
    private final Set<String> doubted = new LinkedHashSet<>();
    private String trouble = "";
    private boolean busy;
    private boolean gathering;
    private boolean closed;

    /** The calls on {@code connections} that an answer shows to be waiting at a former owner are made to fail. */
    public RouteFinder(Cluster cluster, Connections connections, Listener listener) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.listener = listener;
        this.connections = connections;
        this.afterFailure = new Pacing(loop, 1000);
        this.betweenRefreshes = new Pacing(loop, 500);
        this.lookUp = new OncePerTurn(loop, this::lookUp);
    }

    public void find(String name) {
        wanted.add(name);
        lookUp.request();
    }

    /** As {@link #find} at first. Failures come in floods, so the names that follow are gathered for a moment. */
    public void refresh(String name) {
        doubted.add(name);
        if (!gathering) {
            gathering = true;
            loop.execute(this::findDoubted);
        }
    }

    /** Why the last lookup failed, or empty. */
    public String trouble() {
        return trouble;
    }

    public void close() {
        closed = true;
    }

    private void findDoubted() {
        gathering = !doubted.isEmpty();
        if (gathering) {
            doubted.forEach(this::find);
            doubted.clear();
            betweenRefreshes.retry(this::findDoubted);
        }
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
            afterFailure.retry(this::goOn);
        });
    }

    private void onRoutes(List<String> names, Map<String, Route> routes) {
        trouble = "";
        afterFailure.reset();
        goOn();
        if (!closed) {
            names.forEach(name -> listener.onRoute(name, routes.get(name)));
            connections.leaveFormerOwners(routes.values());
        }
    }

    private void goOn() {
        busy = false;
        lookUp.request();
    }
}
