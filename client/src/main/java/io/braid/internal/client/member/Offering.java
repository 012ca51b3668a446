package io.braid.internal.client.member;

import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.client.cluster.StreamWatch;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.StreamEntry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Finds the streams that a member wants, and keeps watch for more of them and for their new lanes. Owned by the loop.
 */
final class Offering {
    private final MemberSettings settings;
    private final Outbox outbox;
    private final Pacing pacing;
    private Runnable endWatch = () -> {};
    private boolean stopped;

    Offering(MemberSettings settings, Outbox outbox) {
        this.settings = settings;
        this.outbox = outbox;
        this.pacing = new Pacing(settings.loop(), 1000);
    }

    void start() {
        if (stopped) {
            return;
        }
        Cluster cluster = settings.cluster();
        Interest interest = settings.interest();
        Duration timeout = settings.timeout();
        // The version is taken first, so that the watch has whatever the lookups miss.
        CompletableFuture<Long> listing = cluster.ask(new ListStreams(interest.prefix(), "", 1), timeout)
                .thenCompose(first -> cluster.existingRoutes(List.copyOf(interest.names()), timeout)
                        .thenAccept(named -> named.values().forEach(route -> offer(route.stream())))
                        .thenCompose(done -> interest.listMatches(cluster, timeout, this::offer))
                        .thenApply(done -> first.version()));
        Futures.then(settings.loop(), listing, this::watch, failure -> pacing.retry(this::start));
    }

    void stop() {
        stopped = true;
        endWatch.run();
    }

    private void watch(long version) {
        if (!stopped) {
            outbox.endListing();
            endWatch = new StreamWatch(settings.cluster(), settings.interest().prefix(), false)
                    .listen(version, this::offer);
        }
    }

    private void offer(StreamEntry stream) {
        if (!stopped && settings.interest().covers(stream.name())) {
            outbox.offer(stream);
        }
    }
}
