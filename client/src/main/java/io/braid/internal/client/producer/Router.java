package io.braid.internal.client.producer;

import io.braid.client.BraidException;
import io.braid.client.SendException;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Connections;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.RouteFinder;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gets the producer its id, and each of its streams its lanes and their brokers. Owned by the loop. */
final class Router {
    private static final long NO_ID = -1;

    private final Cluster cluster;
    private final Dispatcher dispatcher;
    private final RouteFinder finder;
    private final Pacing pacing;
    private final @Nullable StreamCreator creator;
    /** A stream's lanes depend on the producer's id, so its lookup waits for that. */
    private final Set<String> awaitingId = new LinkedHashSet<>();

    private long producerId = NO_ID;
    private String idTrouble = "";
    private @Nullable Runnable unwatch;
    private boolean closed;

    Router(Cluster cluster, Connections connections, Dispatcher dispatcher, @Nullable StreamSpec missingStreams) {
        this.cluster = cluster;
        this.dispatcher = dispatcher;
        this.finder = new RouteFinder(cluster, connections, this::onRoute, this::onRefused, this::onMoved);
        this.pacing = new Pacing(cluster.io().loop(), 1000);
        this.creator = missingStreams == null ? null : new StreamCreator(cluster, missingStreams, this);
    }

    long producerId() {
        return producerId;
    }

    /** For a producer that has its id from the start. */
    void setProducerId(long id) {
        producerId = id;
    }

    void onStaged(OutboundStream stream) {
        dispatcher.backlog().add(stream);
        if (producerId != NO_ID) {
            finder.find(stream.name());
        } else if (awaitingId.add(stream.name()) && awaitingId.size() == 1) {
            askForId();
        }
    }

    void find(String stream) {
        finder.find(stream);
    }

    /** Whether records are staged for a stream of this name. */
    boolean awaitsRoute(String name) {
        OutboundStream stream = dispatcher.accumulator().find(name);
        return stream != null && stream.lastStaged() != null;
    }

    /**
     * Fails the records that were staged by {@code askedNanos}, when the coordinator was asked. Later ones may have
     * followed a grant or the stream's creation, so it is asked again for them.
     */
    void refuseStaged(String name, BraidException cause, long askedNanos) {
        OutboundStream stream = dispatcher.accumulator().find(name);
        if (stream != null && stream.lanes().isEmpty()) {
            fail(stream, stream.unstageUpTo(askedNanos), cause);
            if (!stream.retireIfEmpty()) {
                onStaged(stream);
            }
        }
    }

    void refresh(String stream) {
        finder.refresh(stream);
    }

    void refresh(Lane lane, Failure cause) {
        finder.refresh(lane.streamName(), lane.log(), cause);
    }

    /** Checks the idle logs of a broker that has lost one too, or each would have to wait for it in turn. */
    void refreshAllAt(BrokerQueue broker) {
        for (OutboundStream stream : dispatcher.accumulator().streams()) {
            for (Lane lane : stream.lanes()) {
                if (lane.isAt(broker)) {
                    finder.refreshOwner(stream.name(), lane.log());
                }
            }
        }
    }

    /** Why staged records are still waiting. */
    String trouble() {
        String trouble = producerId == NO_ID ? idTrouble : finder.trouble();
        if (trouble.isEmpty() && creator != null) {
            trouble = creator.trouble();
        }
        return trouble.isEmpty() ? "The coordinator was too slow." : trouble;
    }

    void fail(OutboundStream stream, List<StagedRecord> records, BraidException cause) {
        SendException failure = Errors.ofSend(cause, false);
        records.forEach(record -> record.refuse(failure));
        release(stream, records);
    }

    void close(BraidException cause) {
        closed = true;
        finder.close();
        if (unwatch != null) {
            unwatch.run();
        }
        dispatcher.accumulator().streams().forEach(stream -> retire(stream, cause));
    }

    private void askForId() {
        if (closed) {
            return;
        }
        long askedNanos = cluster.io().loop().nanoTime();
        Futures.then(
                cluster.io().loop(),
                cluster.ask(new NewProducer()),
                result -> {
                    producerId = result.producerId();
                    awaitingId.forEach(finder::find);
                    awaitingId.clear();
                },
                failure -> {
                    if (failure.reason() == BraidException.Reason.NOT_PERMITTED
                            || failure.reason() == BraidException.Reason.NOT_AUTHENTICATED) {
                        List<String> names = List.copyOf(awaitingId);
                        awaitingId.clear();
                        names.forEach(name -> refuseStaged(name, failure, askedNanos));
                        return;
                    }
                    idTrouble = String.valueOf(failure.getMessage());
                    pacing.retry(this::askForId);
                });
    }

    /** Its lanes stay. New ones would count from 0 again, and once the user is let back in pass for repeats. */
    private void onRefused(String name, BraidException cause) {
        OutboundStream stream = dispatcher.accumulator().find(name);
        for (Lane lane : stream == null ? List.<Lane>of() : stream.lanes()) {
            if (lane.onLookupRefused(cause)) {
                finder.refresh(name);
            }
        }
        refuseStaged(name, cause, finder.askedNanos());
    }

    private void onRoute(String name, @Nullable Route route) {
        OutboundStream stream = dispatcher.accumulator().find(name);
        if (stream == null) {
            return;
        }
        List<Lane> lanes = stream.lanes();
        if (route == null && lanes.isEmpty() && creator != null) {
            creator.add(name, finder.askedNanos());
        } else if (route == null && lanes.isEmpty()) {
            refuseStaged(name, Errors.unknownStream(name), finder.askedNanos());
        } else if (route == null) {
            retire(stream, Errors.deletedStream(name));
        } else if (lanes.isEmpty()) {
            resolve(stream, route);
        } else if (lanes.get(0).streamId() != route.stream().streamId()) {
            retire(stream, Errors.deletedStream(name));
        } else {
            for (Lane lane : lanes) {
                if (lane.follow(route)) {
                    finder.onProgress();
                }
            }
            stream.setRecordLimit(route.stream().spec().maxRecordBytes());
            if (route.stream().spec().streamlets() > lanes.size()) {
                stream.grow(lanesOf(stream, route));
            }
            dispatcher.requestPump();
        }
    }

    /** A stream whose first lookup is under way is looked up again, since that answer may be older than this news. */
    private void onAltered(StreamEntry entry) {
        OutboundStream stream = dispatcher.accumulator().find(entry.name());
        if (stream != null) {
            finder.find(entry.name());
        }
    }

    private void onMoved(Map<Integer, Route.Log> moved) {
        for (OutboundStream stream : dispatcher.accumulator().streams()) {
            for (Lane lane : stream.lanes()) {
                Route.Log log = moved.get(lane.log().logId());
                if (log != null) {
                    lane.follow(log);
                }
            }
        }
        dispatcher.requestPump();
    }

    private void resolve(OutboundStream stream, Route route) {
        if (unwatch == null) {
            unwatch = cluster.alterations().listen(route.version(), this::onAltered);
        }
        release(
                stream,
                stream.resolve(lanesOf(stream, route), route.stream().spec().maxRecordBytes()));
    }

    /** The lanes that the stream has, and new ones for the rest of the route's streamlets. */
    private Lane[] lanesOf(OutboundStream stream, Route route) {
        StreamSpec spec = route.stream().spec();
        int number = Math.floorMod(producerId, spec.activeGroups());
        List<Lane> known = stream.lanes();
        Lane[] lanes = new Lane[spec.streamlets()];
        Arrays.setAll(
                lanes,
                streamlet -> streamlet < known.size()
                        ? known.get(streamlet)
                        : new Lane(dispatcher, stream, new StreamLane(stream.name(), streamlet, number), route));
        return lanes;
    }

    private void retire(OutboundStream stream, BraidException cause) {
        List<Lane> lanes = stream.lanes();
        fail(stream, stream.retire(), cause);
        lanes.forEach(lane -> lane.retire(cause));
    }

    private void release(OutboundStream stream, List<StagedRecord> records) {
        records.forEach(
                record -> record.leave(stream.name(), dispatcher.accumulator().pool(), dispatcher.outcomes()));
    }
}
