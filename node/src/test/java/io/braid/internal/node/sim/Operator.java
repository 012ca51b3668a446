package io.braid.internal.node.sim;

import io.braid.client.StreamLane;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Trims, alters, seals, deletes, drains and moves lanes at random times, without waiting for the outcome. */
final class Operator {
    private static final Logger LOG = LoggerFactory.getLogger(Operator.class);

    private final SimCluster cluster;
    private final Random random;
    private final History history;
    private final List<String> streams;
    private final List<Connection> nodes;
    private final List<Consumer<LookupStreams.Result>> kinds = new ArrayList<>();
    private boolean stopped;

    /** Each run leaves some kinds out. {@link History#DOOMED} may be among {@code streams}. */
    Operator(SimCluster cluster, History history, List<String> streams) {
        this.cluster = cluster;
        this.random = cluster.simulator.random();
        this.history = history;
        this.streams = streams;
        this.nodes = cluster.nodes.stream()
                .map(node -> cluster.connect(node.id(), true))
                .toList();
        Stream.<Consumer<LookupStreams.Result>>of(
                        this::trim, this::trim, this::shed, this::shed, this::alter, this::end, routes -> drain())
                .filter(kind -> random.nextBoolean())
                .forEach(kinds::add);
        if (!kinds.isEmpty()) {
            act();
        }
    }

    void stop() {
        stopped = true;
    }

    private void act() {
        if (!stopped) {
            leader().call(
                            new LookupStreams(streams),
                            routes -> {
                                if (!stopped && !routes.streams().isEmpty()) {
                                    any(kinds).accept(routes);
                                }
                            },
                            failure -> {});
            cluster.simulator.after(random.nextLong(800_000_000L), this::act);
        }
    }

    private void trim(LookupStreams.Result routes) {
        LookupStreams.StreamRoute route = any(routes.streams());
        int index = random.nextInt(route.logIds().length);
        int streamlets = route.stream().spec().streamlets();
        StreamLane lane = new StreamLane(route.stream().name(), index % streamlets, index / streamlets);
        long offset = Math.max(0, history.end(lane) - random.nextInt(1 << random.nextInt(8)));
        int logId = route.earlier().stream()
                .filter(span -> span.laneIndex() == index && span.endOffset() > offset)
                .mapToInt(LookupStreams.EarlierSpan::logId)
                .findFirst()
                .orElse(route.logIds()[index]);
        history.onTrimming(lane, offset);
        long[] laneIds = {LaneId.of(route.stream().streamId(), index)};
        send(broker(routes, logId), new TrimLanes(logId, laneIds, new long[] {offset}));
    }

    /**
     * The coordinator refuses a target of another class. The broker takes one epoch, so all that are likely are tried.
     */
    private void shed(LookupStreams.Result routes) {
        int logId = any(routes.logs()).logId();
        int targetLogId = any(routes.logs()).logId();
        LOG.info("Log {} is to shed lanes to log {}.", logId, targetLogId);
        int permille = random.nextInt(300, 1001);
        boolean byTraffic = random.nextBoolean();
        for (int epoch = 1; epoch < 20; epoch++) {
            broker(routes, logId)
                    .call(new ShedLanes(logId, epoch, targetLogId, permille, byTraffic), shed -> {}, failure -> {});
        }
    }

    private void alter(LookupStreams.Result routes) {
        StreamEntry stream = any(routes.streams()).stream();
        int streamlets = stream.spec().activeGroups() == 1 && random.nextBoolean()
                ? stream.spec().streamlets() + 1
                : AlterStream.KEEP;
        long millis = random.nextInt(3) == 0 ? random.nextLong(1000, 4000) : AlterStream.KEEP;
        long bytes = random.nextInt(6) == 0 ? 4096L << random.nextInt(4) : AlterStream.KEEP;
        history.onRetaining(stream.name(), bytes > 0 ? 0 : millis);
        send(leader(), new AlterStream(stream.name(), stream.streamId(), streamlets, millis, bytes, false));
    }

    private void end(LookupStreams.Result routes) {
        StreamEntry stream = any(routes.streams()).stream();
        if (stream.name().equals(History.DOOMED)) {
            history.onEnding(stream.name());
            send(leader(), new DeleteStreams(random.nextLong(), List.of(stream.name())));
        } else if (random.nextInt(8) == 0) {
            history.onEnding(stream.name());
            int keep = AlterStream.KEEP;
            send(leader(), new AlterStream(stream.name(), stream.streamId(), keep, keep, keep, true));
        }
    }

    private void drain() {
        int nodeId = random.nextInt(nodes.size());
        send(
                leader(),
                switch (random.nextInt(3)) {
                    case 0 -> new ChangeNode(nodeId, ChangeNode.Action.DRAIN);
                    case 1 -> new ChangeNode(nodeId, ChangeNode.Action.RESUME);
                    default -> new Rebalance();
                });
    }

    private void send(Endpoint to, Request<?> request) {
        LOG.info("The operator sends {}.", request);
        to.call(request, answer -> {}, failure -> LOG.info("{} failed: {}", request, failure));
    }

    private Endpoint leader() {
        return cluster.endpoint(random.nextInt(nodes.size()));
    }

    private Endpoint broker(LookupStreams.Result routes, int logId) {
        return nodes.get(routes.logs().stream()
                .filter(log -> log.logId() == logId)
                .findAny()
                .orElseThrow()
                .brokerId());
    }

    private <T> T any(List<T> some) {
        return some.get(random.nextInt(some.size()));
    }
}
