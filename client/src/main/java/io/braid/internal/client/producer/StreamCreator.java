package io.braid.internal.client.producer;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Creates the streams that a producer has found missing, many in one request and one at a time. Owned by the loop. */
final class StreamCreator {
    private final Cluster cluster;
    private final Loop loop;
    private final StreamSpec spec;
    private final Router router;
    private final Pacing pacing;
    private final OncePerTurn create;
    /** Each with the time at which the lookup that missed it was sent. */
    private final Map<String, Long> missing = new LinkedHashMap<>();

    private String trouble = "";
    private boolean busy;

    StreamCreator(Cluster cluster, StreamSpec spec, Router router) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.spec = spec;
        this.router = router;
        this.pacing = new Pacing(loop, 1000);
        this.create = new OncePerTurn(loop, this::create);
    }

    void add(String name, long askedNanos) {
        missing.put(name, askedNanos);
        create.request();
    }

    /** Why the last request failed, or empty. */
    String trouble() {
        return trouble;
    }

    private void create() {
        if (busy) {
            return;
        }
        int most = Math.min(Limits.MAX_NAMES_PER_REQUEST, Math.max(1, Limits.MAX_LANES_PER_REQUEST / spec.lanes()));
        Map<String, Long> names = new LinkedHashMap<>();
        for (Iterator<String> next = missing.keySet().iterator();
                next.hasNext() && names.size() < most;
                next.remove()) {
            String name = next.next();
            // Records that have timed out, or whose producer has closed, leave no stream behind.
            if (router.awaitsRoute(name)) {
                names.put(name, missing.get(name));
            }
        }
        if (!names.isEmpty()) {
            busy = true;
            Futures.then(
                    loop,
                    cluster.ask(new CreateStreams(loop.random().nextLong(), List.copyOf(names.keySet()), spec, true)),
                    created -> {
                        names.keySet().forEach(router::find);
                        goOn();
                    },
                    failure -> onFailure(names, failure));
        }
    }

    private void onFailure(Map<String, Long> names, BraidException failure) {
        if (failure.reason() == Reason.UNAVAILABLE) {
            trouble = String.valueOf(failure.getMessage());
            names.forEach(missing::putIfAbsent);
            pacing.retry(() -> {
                busy = false;
                create();
            });
        } else {
            names.forEach((name, askedNanos) -> router.refuseStaged(
                    name,
                    new BraidException(failure.reason(), "Cannot create '" + name + "'. " + failure.getMessage()),
                    askedNanos));
            goOn();
        }
    }

    private void goOn() {
        trouble = "";
        busy = false;
        create.request();
    }
}
