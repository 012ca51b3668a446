package io.braid.internal.broker;

import io.braid.internal.broker.consumergroup.Guests;
import io.braid.internal.broker.core.BrokerConfig;
import io.braid.internal.broker.core.BrokerMeters;
import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Peers;
import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.Hello;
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

    private final BrokerConfig config;
    private final Cores cores;
    private final Map<Integer, VirtualLog> serving = new ConcurrentHashMap<>();
    private final Backoff backoff;
    private long version;
    private boolean closed;

    /** Each of {@code loops} becomes a core, and reaches the cluster through the matching one of {@code peers}. */
    public Broker(
            BrokerConfig config,
            List<? extends Loop> loops,
            List<? extends Peers> peers,
            MeterRegistry registry,
            Guests.Factory guests) {
        this.config = config;
        BrokerMeters meters = new BrokerMeters(registry);
        this.cores = new Cores(IntStream.range(0, loops.size())
                .mapToObj(i -> new CoreLogs(
                        Core.of(loops.get(i), config, peers.get(i), meters, loops.size()), serving, guests))
                .toList());
        this.backoff = new Backoff(loops.get(Cores.LEADING), 10, 250);
        gauge(
                registry,
                "segment.bytes",
                "Memory for recent chunks",
                core -> core.memory().budget());
        gauge(
                registry,
                "read.ahead.bytes",
                "Memory for reads from replicas",
                core -> core.readAhead().budget());
        gauge(
                registry,
                "response.bytes",
                "Memory for unsent fetch responses",
                core -> core.responses().budget());
        gauge(registry, "producer.states", "Pairs of producer and lane", Core::producerStates);
        gauge(registry, "transaction.ranges", "Open and aborted ranges of lanes", Core::transactionRanges);
        gauge(
                registry,
                "consumer.group.rows",
                "Positions, members and lanes of consumer groups",
                Core::consumerGroupRows);
        gauge(registry, "cursors", "Fetch sessions and their lanes", Core::cursors);
        Gauge.builder("braid.broker.logs", serving::size)
                .description("Virtual logs that the broker serves")
                .register(registry);
    }

    /** Answers the requests that arrive on a core. */
    public Endpoint endpoint(int core) {
        return new Router(cores, core);
    }

    /** Starts to take logs, once the node has registered as {@code incarnation}. */
    public void start(long incarnation) {
        cores.get(Cores.LEADING).core().loop().execute(() -> watch(incarnation));
    }

    /** From now on, takes work from a core that has at least so much and twice as much as another. */
    public void balanceCores(long busyBytesPerSecond) {
        cores.reveal();
        cores.get(Cores.LEADING).core().loop().execute(new CoreBalancer(cores, serving, busyBytesPerSecond)::look);
    }

    /** The core that owns a log, or {@link Hello#ANY_CORE}. For any thread. */
    public int coreOf(int logId) {
        return cores.ownerOf(logId, Hello.ANY_CORE);
    }

    /** The logs that are recovered and take writes, with the bytes of chunks that each has taken. For any thread. */
    public SortedMap<Integer, Long> servingLogs() {
        SortedMap<Integer, Long> bytes = new TreeMap<>();
        serving.forEach((logId, log) -> bytes.put(logId, log.chunkBytes()));
        return bytes;
    }

    /** Has each core give up its logs and free its memory. */
    public void close() {
        cores.get(Cores.LEADING).core().loop().execute(() -> closed = true);
        cores.all().forEach(logs -> logs.core().loop().execute(logs::close));
    }

    private void watch(long incarnation) {
        if (closed) {
            return;
        }
        Peers peers = cores.get(Cores.LEADING).core().peers();
        peers.coordinator()
                .call(
                        new WatchLogs(config.nodeId(), incarnation, version, WATCH_MILLIS),
                        result -> {
                            backoff.reset();
                            if (!closed && result.version() > version) {
                                version = result.version();
                                cores.onEach(core -> {
                                    cores.get(core).core().peers().learn(result.nodes());
                                    cores.get(core).core().peers().learnDown(result.down());
                                });
                                cores.assign(result.logs());
                            }
                            watch(incarnation);
                        },
                        failure -> backoff.retry(() -> watch(incarnation)));
    }

    private void gauge(MeterRegistry registry, String name, String description, Function<Core, Budget> budget) {
        List<Budget> budgets =
                cores.all().stream().map(CoreLogs::core).map(budget).toList();
        Gauge.builder(
                        "braid.broker." + name,
                        () -> budgets.stream().mapToLong(Budget::used).sum())
                .description(description + ", in use")
                .register(registry);
        Gauge.builder(
                        "braid.broker.limit." + name,
                        () -> budgets.stream().mapToLong(Budget::limit).sum())
                .description(description + ", at most")
                .register(registry);
    }
}
