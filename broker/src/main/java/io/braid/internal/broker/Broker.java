package io.braid.internal.broker;

import io.braid.internal.broker.core.BrokerConfig;
import io.braid.internal.broker.core.BrokerMeters;
import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Peers;
import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The broker role of a node: its cores, and its watch on which logs the coordinator gives it. */
public final class Broker {
    private static final int WATCH_MILLIS = 5000;
    private static final int WATCHING_CORE = 0;

    private final BrokerConfig config;
    private final Cores cores;
    private final Map<Integer, VirtualLog> serving = new ConcurrentHashMap<>();
    private final Backoff backoff;
    private long version;
    private boolean closed;

    /** Each of {@code loops} becomes a core, and reaches the cluster through the matching one of {@code peers}. */
    public Broker(
            BrokerConfig config, List<? extends Loop> loops, List<? extends Peers> peers, MeterRegistry registry) {
        this.config = config;
        BrokerMeters meters = BrokerMeters.in(registry);
        this.cores = new Cores(IntStream.range(0, loops.size())
                .mapToObj(i -> new CoreLogs(Core.of(loops.get(i), config, peers.get(i), meters, loops.size()), serving))
                .toList());
        this.backoff = new Backoff(loops.get(WATCHING_CORE), 10, 250);
        gauge(registry, "braid.broker.segment.bytes", core -> core.memory().budget());
        gauge(
                registry,
                "braid.broker.read.ahead.bytes",
                core -> core.readAhead().budget());
        gauge(registry, "braid.broker.response.bytes", core -> core.responses().budget());
        gauge(registry, "braid.broker.producer.states", Core::producerStates);
        gauge(registry, "braid.broker.transaction.ranges", Core::transactionRanges);
        gauge(registry, "braid.broker.consumer.group.rows", Core::consumerGroupRows);
        gauge(registry, "braid.broker.cursors", Core::cursors);
    }

    /** Answers the requests that arrive on a core. */
    public Endpoint endpoint(int core) {
        return new Router(cores, core);
    }

    /** Starts to take logs, once the node has registered as {@code incarnation}. */
    public void start(long incarnation) {
        cores.get(WATCHING_CORE).core().loop().execute(() -> watch(incarnation));
    }

    /** The logs that are recovered and take writes, with the bytes of chunks that each has taken. For any thread. */
    public SortedMap<Integer, Long> servingLogs() {
        SortedMap<Integer, Long> bytes = new TreeMap<>();
        serving.forEach((logId, log) -> bytes.put(logId, log.chunkBytes()));
        return bytes;
    }

    /** Has each core give up its logs and free its memory. */
    public void close() {
        cores.get(WATCHING_CORE).core().loop().execute(() -> closed = true);
        cores.all().forEach(logs -> logs.core().loop().execute(logs::close));
    }

    private void watch(long incarnation) {
        if (closed) {
            return;
        }
        Peers peers = cores.get(WATCHING_CORE).core().peers();
        peers.coordinator()
                .call(
                        new WatchLogs(config.nodeId(), incarnation, version, WATCH_MILLIS),
                        result -> {
                            backoff.reset();
                            if (!closed && result.version() > version) {
                                version = result.version();
                                for (int i = 0; i < cores.all().size(); i++) {
                                    Peers theirs = cores.get(i).core().peers();
                                    cores.run(WATCHING_CORE, i, () -> {
                                        theirs.learn(result.nodes());
                                        theirs.learnDown(result.down());
                                    });
                                }
                                cores.assign(WATCHING_CORE, result.logs());
                            }
                            watch(incarnation);
                        },
                        failure -> backoff.retry(() -> watch(incarnation)));
    }

    private void gauge(MeterRegistry registry, String name, Function<Core, Budget> budget) {
        Gauge.builder(
                        name,
                        () -> cores.all().stream()
                                .mapToLong(logs -> budget.apply(logs.core()).used())
                                .sum())
                .register(registry);
    }
}
