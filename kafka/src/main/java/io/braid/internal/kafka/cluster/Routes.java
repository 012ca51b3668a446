package io.braid.internal.kafka.cluster;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.LookupTopics;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Looks topics up, and remembers those used last. A remembered route may be outdated, which a broker then says.
 * Requests to a partition's leader rely on that; whatever else must know that a topic still exists asks anew.
 */
public final class Routes {
    private static final int WATCH_MILLIS = 30_000;

    private final Cluster cluster;
    private final long clusterBits;
    private final Backoff watchBackoff;
    private final Map<Topic, Route> recent = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Topic> doubted = new HashSet<>();
    private Brokers brokers = new Brokers(List.of(), 0);
    private boolean watching;

    /** Whether the watch has failed since it was last answered. */
    private boolean cutOff;

    public Routes(Cluster cluster) {
        this.cluster = cluster;
        this.clusterBits = Topic.clusterBits(cluster.clusterId());
        this.watchBackoff = new Backoff(cluster.loop(), 50, 1000);
    }

    public Cluster cluster() {
        return cluster;
    }

    /** As of the last lookup. */
    public Brokers brokers() {
        return brokers;
    }

    /** Null also for a route that is in doubt. */
    @Nullable
    Route recall(Topic topic) {
        return !doubted.isEmpty() && doubted.contains(topic) ? null : recent.get(topic);
    }

    /** For when the coordinator cannot be asked. The route is then the best there is, and is no longer in doubt. */
    public @Nullable Route fallBackOn(Topic topic) {
        doubted.remove(topic);
        return recent.get(topic);
    }

    public boolean remembers(Topic topic) {
        return recent.containsKey(topic);
    }

    void doubt(Topic topic) {
        if (recent.containsKey(topic)) {
            doubted.add(topic);
        }
    }

    private void forget(Topic topic) {
        recent.remove(topic);
        doubted.remove(topic);
    }

    /** Yields the routes of those topics that exist now. */
    public void find(Collection<Topic> topics, Consumer<Map<Topic, Route>> onFound, Consumer<Failure> onFailure) {
        List<Topic> wanted = topics.stream()
                .distinct()
                .filter(topic -> topic.isNamed()
                        ? Limits.nameFault(topic.name()) == null
                        : topic.id().getMostSignificantBits() == clusterBits)
                .sorted(Comparator.comparing(topic -> !topic.isNamed()))
                .toList();
        findRest(wanted, new HashMap<>(), Reply.of(onFound, onFailure));
    }

    /** Has each partition {@link Partition#follow} its route. It is content with what is remembered if that has all. */
    public void follow(List<? extends Partition> partitions, Runnable then, Consumer<Failure> onFailure) {
        partitions.forEach(partition -> partition.follow(recall(partition.topic())));
        if (partitions.stream().allMatch(Partition::isSound)) {
            then.run();
        } else {
            followAfresh(partitions, then, onFailure);
        }
    }

    public void followAfresh(List<? extends Partition> partitions, Runnable then, Consumer<Failure> onFailure) {
        find(
                partitions.stream().map(Partition::topic).toList(),
                found -> {
                    partitions.forEach(partition -> partition.follow(found.get(partition.topic())));
                    then.run();
                },
                onFailure);
    }

    /** For a request that must not hold up those behind it while the coordinators are away. */
    public void followAfreshIfPossible(
            List<? extends Partition> partitions, Runnable then, Consumer<Failure> onFailure) {
        BooleanSupplier remembered = () -> {
            partitions.forEach(partition -> partition.follow(recent.get(partition.topic())));
            return partitions.stream().allMatch(Partition::isSound);
        };
        if (cutOff && remembered.getAsBoolean()) {
            then.run();
            return;
        }
        followAfresh(partitions, then, failure -> {
            if (remembered.getAsBoolean()) {
                then.run();
            } else {
                onFailure.accept(failure);
            }
        });
    }

    /** One page, which is not remembered. */
    public void lookUp(LookupTopics request, Consumer<List<Route>> onFound, Consumer<Failure> onFailure) {
        ask(request, found -> onFound.accept(Route.allOf(found)), onFailure);
    }

    private void findRest(List<Topic> wanted, Map<Topic, Route> routes, Reply<Map<Topic, Route>> reply) {
        List<Topic> page = wanted.subList(0, Math.min(wanted.size(), Limits.MAX_NAMES_PER_REQUEST));
        LookupTopics request = LookupTopics.of(
                page.stream().filter(Topic::isNamed).map(Topic::name).toList(),
                page.stream()
                        .filter(topic -> !topic.isNamed())
                        .mapToLong(topic -> topic.id().getLeastSignificantBits())
                        .toArray());
        Consumer<LookupStreams.Result> onPage = found -> {
            Map<Topic, Route> offered = new HashMap<>();
            for (Route route : Route.allOf(found)) {
                offered.put(Topic.named(route.name()), route);
                offered.put(Topic.of("", route.id()), route);
            }
            page.subList(0, found.answered()).forEach(topic -> take(topic, offered.get(topic), routes));
            if (!watching) {
                watching = true;
                watch(found.version());
            }
            if (found.answered() == wanted.size()) {
                reply.ok(routes);
            } else {
                findRest(wanted.subList(found.answered(), wanted.size()), routes, reply);
            }
        };
        ask(request, onPage, reply::fail);
    }

    private void take(Topic topic, @Nullable Route route, Map<Topic, Route> routes) {
        forget(topic);
        if (route == null) {
            return;
        }
        routes.put(topic, route);
        recent.put(topic, route);
        if (recent.size() > cluster.config().maxRoutes()) {
            forget(recent.keySet().iterator().next());
        }
    }

    private void ask(LookupTopics request, Consumer<LookupStreams.Result> onFound, Consumer<Failure> onFailure) {
        cluster.ask(
                request,
                result -> {
                    brokers = new Brokers(result.brokers(), result.backups());
                    onFound.accept(result.found());
                },
                onFailure);
    }

    /** Without it, the first write to a name that has been created again would be refused. */
    private void watch(long version) {
        cluster.coordinator()
                .call(
                        new WatchStreams("", version, false, cutOff ? 0 : WATCH_MILLIS),
                        changes -> {
                            watchBackoff.reset();
                            cutOff = false;
                            changes.streams().forEach(stream -> forget(Topic.named(stream.name())));
                            watch(changes.version());
                        },
                        failure -> {
                            cutOff = true;
                            watchBackoff.retry(() -> watch(version));
                        });
    }
}
