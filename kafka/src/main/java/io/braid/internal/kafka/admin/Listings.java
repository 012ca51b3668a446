package io.braid.internal.kafka.admin;

import io.braid.internal.broker.core.WatchedPayload;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.LookupTopics;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.List;
import org.apache.kafka.common.message.MetadataRequestData;

/** Has a core build one listing of all topics at a time, and none while much of earlier ones is unsent. */
public final class Listings {
    private static final int MAX_UNSENT_BYTES = 32 << 20;

    private final Routes routes;
    private final Loop loop;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private long unsentBytes;
    private boolean building;

    public Listings(Routes routes) {
        this.routes = routes;
        this.loop = routes.cluster().loop();
    }

    public void list(Call call, MetadataRequestData request) {
        waiting.add(() -> listAfter("", call, new MetadataAnswer(routes, call, request)));
        startNext();
    }

    /** A part of the list would pass for the whole, so there is no answer without the coordinator. */
    private void listAfter(String name, Call call, MetadataAnswer answer) {
        if (call.connection().isClosed()) {
            answer.abandon("It has gone.");
            finish();
            return;
        }
        routes.lookUp(
                LookupTopics.after(name),
                page -> {
                    answer.add(page.stream()
                            .filter(route -> call.seen(Grant.Kind.STREAM).test(route.name()))
                            .toList());
                    if (page.isEmpty() || answer.isTooLarge()) {
                        answer.send(this::counted);
                        finish();
                    } else {
                        listAfter(page.get(page.size() - 1).name(), call, answer);
                    }
                },
                failure -> {
                    answer.abandon(failure.message());
                    finish();
                });
    }

    private ByteBuf counted(ByteBuf body) {
        int bytes = body.readableBytes();
        unsentBytes += bytes;
        return new WatchedPayload(
                List.of(body),
                () -> loop.execute(() -> {
                    unsentBytes -= bytes;
                    startNext();
                }));
    }

    private void finish() {
        building = false;
        loop.execute(this::startNext);
    }

    private void startNext() {
        if (!building && !waiting.isEmpty() && unsentBytes < MAX_UNSENT_BYTES) {
            building = true;
            waiting.remove().run();
        }
    }
}
