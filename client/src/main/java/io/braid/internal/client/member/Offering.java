package io.braid.internal.client.member;

import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.StreamWatch;
import io.braid.internal.client.consumer.NamePatterns;
import io.braid.internal.protocol.message.StreamEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Finds the streams that a member wants, and keeps watch for more of them and for their new lanes. Owned by the loop.
 */
final class Offering {
    private final MemberSettings settings;
    private final Outbox outbox;
    private final Pacing pacing;
    private final List<Runnable> watches = new ArrayList<>();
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
        CompletableFuture<Runnable> listing = cluster.existingRoutes(List.copyOf(interest.names()), settings.timeout())
                .thenCombine(
                        interest.listMatches(cluster, settings.timeout(), this::offer),
                        (routes, version) -> () -> watch(routes.values(), version));
        Futures.then(settings.loop(), listing, Runnable::run, failure -> pacing.retry(this::start));
    }

    void stop() {
        stopped = true;
        watches.forEach(Runnable::run);
    }

    private void watch(Collection<Route> named, long listedVersion) {
        if (stopped) {
            return;
        }
        named.forEach(route -> offer(route.stream()));
        outbox.endListing();
        named.stream()
                .mapToLong(Route::version)
                .min()
                .ifPresent(
                        version -> watches.add(settings.cluster().alterations().listen(version, this::offer)));
        NamePatterns patterns = settings.interest().patterns();
        if (!patterns.isEmpty()) {
            watches.add(
                    new StreamWatch(settings.cluster(), patterns.prefix(), false).listen(listedVersion, this::offer));
        }
    }

    private void offer(StreamEntry stream) {
        if (!stopped && settings.interest().covers(stream.name())) {
            outbox.offer(stream);
        }
    }
}
