package io.braid.internal.client.cluster;

import io.braid.client.BraidException;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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
    private final BiConsumer<String, BraidException> onRefused;
    private final Consumer<Map<Integer, Route.Log>> onMoved;
    private final Connections connections;
    private final Pacing afterFailure;
    private final Pacing betweenRefreshes;
    private final OncePerTurn lookUp;
    private final Set<String> wanted = new LinkedHashSet<>();
    private final Set<String> doubted = new LinkedHashSet<>();

    /** For each owner that is in doubt, the one stream that is looked up to check it. */
    private final Map<Route.Log, String> doubtedOwners = new LinkedHashMap<>();

    private final Set<Route.Log> wantedOwners = new LinkedHashSet<>();
    /** Logs that the stream which stood for them has left or was refused for, so one says nothing of the others. */
    private final Set<Integer> deserted = new HashSet<>();

    /** The names for which the caller has had a route from elsewhere since the lookup under way was sent. */
    private final Set<String> overtaken = new HashSet<>();

    private String trouble = "";
    private long askedNanos;
    private boolean busy;
    private boolean gathering;
    private boolean closed;

    /**
     * The calls on {@code connections} that an answer shows to be waiting at a former owner are made to fail.
     * {@code onMoved} gets the doubted logs that have a new owner, by id, and {@code onRefused} each name that the user
     * may not look up.
     */
    public RouteFinder(
            Cluster cluster,
            Connections connections,
            Listener listener,
            BiConsumer<String, BraidException> onRefused,
            Consumer<Map<Integer, Route.Log>> onMoved) {
        this.onRefused = onRefused;
        this.onMoved = onMoved;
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
        gather();
    }

    /** Checks what {@code cause} puts in doubt about a lane of the stream {@code name} in {@code log}. */
    public void refresh(String name, Route.Log log, Failure cause) {
        if (cause.is(ErrorCode.UNKNOWN_LANE) || cause.is(ErrorCode.LANE_MOVED) || cause.is(ErrorCode.SEALED)) {
            refresh(name);
        } else {
            refreshOwner(name, log);
        }
    }

    /** Checks who owns a log. Of all the streams that are named for it meanwhile, one is looked up. */
    public void refreshOwner(String name, Route.Log log) {
        doubtedOwners.putIfAbsent(log, name);
        if (deserted.contains(log.logId())) {
            doubted.add(name);
        }
        gather();
    }

    /** The caller has a route that may be newer than the lookup under way. If that one has none, it asks again. */
    public void onFoundElsewhere(String name) {
        if (busy) {
            overtaken.add(name);
        }
    }

    /** A lookup has brought news. Lanes that move in batch after batch are no outage, so the waits stay short. */
    public void onProgress() {
        betweenRefreshes.reset();
    }

    /** When the lookup that listeners now hear of was sent. Its answer may not know what has happened since. */
    public long askedNanos() {
        return askedNanos;
    }

    /** Why the last lookup failed, or empty. */
    public String trouble() {
        return trouble;
    }

    public void close() {
        closed = true;
    }

    private void gather() {
        if (!gathering) {
            gathering = true;
            loop.execute(this::findDoubted);
        }
    }

    private void findDoubted() {
        gathering = !doubted.isEmpty() || !doubtedOwners.isEmpty();
        if (gathering) {
            doubtedOwners.forEach((log, name) -> {
                if (wantedOwners.add(log)) {
                    find(name);
                }
            });
            doubtedOwners.clear();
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
        askedNanos = loop.nanoTime();
        List<String> names = List.copyOf(wanted);
        wanted.clear();
        overtaken.clear();
        List<Route.Log> owners = List.copyOf(wantedOwners);
        wantedOwners.clear();
        Set<String> hidden = new HashSet<>();
        Futures.then(
                loop,
                cluster.lookUp(names, hidden::add),
                routes -> onRoutes(names, hidden, owners, routes),
                failure -> {
                    if (failure.reason() == BraidException.Reason.NOT_AUTHENTICATED && !closed) {
                        goOn();
                        names.forEach(name -> onRefused.accept(name, failure));
                        owners.forEach(log -> deserted.add(log.logId()));
                        return;
                    }
                    trouble = String.valueOf(failure.getMessage());
                    wanted.addAll(names);
                    wantedOwners.addAll(owners);
                    afterFailure.retry(this::goOn);
                });
    }

    private void onRoutes(List<String> names, Set<String> hidden, List<Route.Log> owners, Map<String, Route> routes) {
        trouble = "";
        afterFailure.reset();
        goOn();
        if (!closed) {
            for (String name : names) {
                Route route = routes.get(name);
                if (route == null && overtaken.contains(name)) {
                    find(name);
                } else if (hidden.contains(name)) {
                    onRefused.accept(name, Errors.hiddenStream(name));
                } else {
                    listener.onRoute(name, route);
                }
            }
            tellMoves(owners, routes);
            connections.leaveFormerOwners(routes.values());
        }
    }

    private void tellMoves(List<Route.Log> owners, Map<String, Route> routes) {
        Map<Integer, Route.Log> fresh = new HashMap<>();
        routes.values().forEach(route -> route.forEachLog(log -> fresh.put(log.logId(), log)));
        deserted.removeIf(fresh::containsKey);
        Map<Integer, Route.Log> moved = new HashMap<>();
        for (Route.Log former : owners) {
            Route.Log present = fresh.get(former.logId());
            if (present == null) {
                deserted.add(former.logId());
            } else if (!present.equals(former)) {
                moved.put(present.logId(), present);
            }
        }
        if (!moved.isEmpty()) {
            onMoved.accept(moved);
        }
    }

    private void goOn() {
        busy = false;
        lookUp.request();
    }
}
