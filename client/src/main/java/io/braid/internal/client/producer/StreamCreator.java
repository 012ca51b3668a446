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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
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
    private final Map<String, Missing> missing = new LinkedHashMap<>();
    /** Batches to try again, before any new one. */
    private final Deque<List<Missing>> retries = new ArrayDeque<>();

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
        missing.put(name, new Missing(name, askedNanos));
        create.request();
    }

    /** Why the last request failed, or empty. */
    String trouble() {
        return trouble;
    }

    private void create() {
        while (!busy && !(retries.isEmpty() && missing.isEmpty())) {
            // Records that have timed out, or whose producer has closed, leave no stream behind.
            List<Missing> batch = (retries.isEmpty() ? takeBatch() : retries.pop())
                    .stream()
                            .filter(stream -> router.awaitsRoute(stream.name()))
                            .toList();
            if (!batch.isEmpty()) {
                ask(batch);
            }
        }
    }

    private List<Missing> takeBatch() {
        int most = Math.min(Limits.MAX_NAMES_PER_REQUEST, Math.max(1, Limits.MAX_LANES_PER_REQUEST / spec.lanes()));
        List<Missing> batch = new ArrayList<>();
        for (Iterator<Missing> next = missing.values().iterator();
                next.hasNext() && batch.size() < most;
                next.remove()) {
            batch.add(next.next());
        }
        return batch;
    }

    private void ask(List<Missing> batch) {
        busy = true;
        List<String> names = batch.stream().map(Missing::name).toList();
        Futures.then(
                loop,
                cluster.ask(new CreateStreams(loop.random().nextLong(), names, spec, true)),
                created -> {
                    names.forEach(router::find);
                    goOn();
                },
                failure -> onFailure(batch, failure));
    }

    private void onFailure(List<Missing> batch, BraidException failure) {
        if (failure.reason() == Reason.UNAVAILABLE) {
            trouble = String.valueOf(failure.getMessage());
            retries.push(batch);
            pacing.retry(() -> {
                busy = false;
                create();
            });
        } else if (failure.reason() == Reason.NOT_PERMITTED && batch.size() > 1) {
            // One name is enough for a node to refuse them all, so only a name that is refused alone fails.
            retries.push(batch.subList(batch.size() / 2, batch.size()));
            retries.push(batch.subList(0, batch.size() / 2));
            goOn();
        } else {
            for (Missing stream : batch) {
                String message = "Cannot create '" + stream.name() + "'. " + failure.getMessage();
                router.refuseStaged(stream.name(), new BraidException(failure.reason(), message), stream.askedNanos());
            }
            goOn();
        }
    }

    private void goOn() {
        trouble = "";
        busy = false;
        create.request();
    }

    /** {@code askedNanos} is when the lookup that missed the stream was sent. */
    private record Missing(String name, long askedNanos) {}
}
