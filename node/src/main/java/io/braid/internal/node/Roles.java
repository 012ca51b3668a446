package io.braid.internal.node;

import static java.util.Objects.requireNonNull;

import io.braid.internal.backup.Backup;
import io.braid.internal.broker.Broker;
import io.braid.internal.coordinator.Coordinator;
import io.braid.internal.kafka.Gateway;
import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.node.access.Roll;
import io.braid.internal.node.access.RollFollower;
import io.braid.internal.node.metrics.HeartbeatMetrics;
import io.braid.internal.node.metrics.NodeRegistry;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node's broker, backup and coordinator, wired to each other and to the cluster. It is handed all of its threads,
 * sockets and storage, so a simulation runs the same wiring as a real node.
 */
public final class Roles {
    /** The coordinator's logic, and the loop that it runs on. */
    public record LocalCoordinator(Coordinator service, Loop loop) {
        Endpoint seenFrom(Loop caller) {
            return new Endpoint() {
                @Override
                public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                    loop.execute(() -> service.call(request, payload, reply.on(caller)));
                }
            };
        }
    }

    /** What one loop can reach. */
    private record Reach(
            ClusterPeers peers,
            @Nullable Endpoint coordinator,
            @Nullable Endpoint backup) {}

    private final NodePlan plan;
    private final Identity identity;
    private final Station control;
    private final Loop lastCore;
    private final HeartbeatMetrics metrics;
    private final @Nullable Backup backup;
    private final @Nullable Broker broker;
    private final Reach controlReach;
    private final List<Reach> coreReach;
    private final List<Endpoint> brokerEndpoints = new ArrayList<>();
    private final List<Gateway> gateways = new ArrayList<>();
    private final @Nullable LocalCoordinator coordinator;
    private final @Nullable Roll roll;
    private volatile @Nullable Membership membership;
    private volatile boolean joined;

    /** {@code control} carries the heartbeats, so that a busy core does not make the node look dead. */
    public Roles(
            NodePlan plan,
            Identity identity,
            List<Station> cores,
            Station control,
            @Nullable LocalCoordinator coordinator,
            @Nullable Backup backup,
            @Nullable Roll roll,
            MeterRegistry meters) {
        this.roll = roll;
        this.plan = plan;
        this.identity = identity;
        this.control = control;
        this.lastCore = cores.get(cores.size() - 1).loop();
        this.metrics = new HeartbeatMetrics(meters);
        this.backup = backup;
        this.coordinator = coordinator;
        if (coordinator != null) {
            NodeRegistry.addCoordinator(meters, coordinator.service().gauges());
        }
        Function<Station, Reach> reach = station -> {
            Endpoint ownCoordinator = coordinator == null ? null : coordinator.seenFrom(station.loop());
            Endpoint ownBackup = backup == null ? null : backup.endpoint(station.loop());
            ClusterPeers peers = new ClusterPeers(station, plan, identity.clusterId(), ownCoordinator, ownBackup);
            return new Reach(peers, ownCoordinator, ownBackup);
        };
        controlReach = reach.apply(control);
        coreReach = cores.stream().map(reach).toList();
        broker = plan.has(Role.BROKER)
                ? new Broker(
                        plan.broker(),
                        cores.stream().map(Station::loop).toList(),
                        coreReach.stream().map(Reach::peers).toList(),
                        meters,
                        Gateway.guests(plan.kafka(), roll))
                : null;
        for (int core = 0; broker != null && core < cores.size(); core++) {
            brokerEndpoints.add(broker.endpoint(core));
            ClusterPeers peers = coreReach.get(core).peers;
            gateways.add(new Gateway(
                    new Cluster(
                            cores.get(core).loop(),
                            identity.clusterId(),
                            plan.nodeId(),
                            plan.kafka(),
                            peers.coordinator(),
                            brokerEndpoints.get(core),
                            peers::broker),
                    meters));
        }
    }

    /** Joins the cluster. Both callbacks run on the control loop; {@code onRefused} gets the reason to stop. */
    public void start(Runnable onJoined, Consumer<String> onRefused) {
        control.loop().execute(() -> {
            long incarnation = control.loop().random().nextLong();
            ClusterPeers peers = controlReach.peers;
            membership = new Membership(
                    control.loop(),
                    peers.coordinator(),
                    register(incarnation),
                    () -> heartbeat(incarnation),
                    () -> {
                        if (backup != null) {
                            backup.onBackInTouch();
                        }
                    },
                    result -> {
                        if (backup != null) {
                            backup.onDrops(result.drops());
                        }
                    },
                    onRefused);
            membership.join(registered -> {
                if (backup != null) {
                    backup.start(control.loop(), peers.coordinator(), this::repairSource, registered);
                }
                joined = true;
                if (broker != null) {
                    broker.start(incarnation);
                }
                if (roll == null) {
                    onJoined.run();
                } else {
                    new RollFollower(control.loop(), peers.coordinator(), plan.nodeId(), roll, onJoined).watch();
                }
            });
        });
    }

    /** Hands over the lead and then the logs, while the backup still serves their recoveries. */
    public void leave(Runnable onLeft) {
        Runnable handOverLogs = () -> control.loop().execute(() -> {
            if (joined && membership != null) {
                membership.leave(onLeft);
            } else {
                onLeft.run();
            }
        });
        LocalCoordinator voter = coordinator;
        if (voter == null) {
            handOverLogs.run();
        } else {
            voter.loop.execute(() -> voter.service.handOver(handOverLogs));
        }
    }

    void followLeader(int voterId) {
        controlReach.peers.followLeader(voterId);
        coreReach.forEach(reach -> reach.peers.followLeader(voterId));
    }

    void balanceCores(long busyBytesPerSecond) {
        if (broker != null) {
            broker.balanceCores(busyBytesPerSecond);
        }
    }

    /** See {@link Broker#coreOf}. */
    int coreOf(int logId) {
        return broker == null ? Hello.ANY_CORE : broker.coreOf(logId);
    }

    /** Has the cores give up their logs. */
    void closeBroker() {
        if (broker != null) {
            broker.close();
        }
    }

    /** Until then the coordinator has not agreed that this folder is the node's, so its replicas are not to be used. */
    boolean hasJoined() {
        return joined;
    }

    /** Whether it has joined, and can tell every user's password. */
    boolean knowsUsers() {
        return joined && (roll == null || roll.isLoaded());
    }

    /** For any thread. */
    boolean isInTouch() {
        return joined && requireNonNull(membership).isInTouch();
    }

    /** For any thread. */
    boolean isLeading() {
        return coordinator != null && coordinator.service.gauges().isLeading();
    }

    /** What answers for {@code role} on a core, or null when the node does not have it. */
    @Nullable
    public Endpoint endpoint(int core, Role role) {
        return switch (role) {
            case BROKER -> broker == null ? null : brokerEndpoints.get(core);
            case BACKUP -> coreReach.get(core).backup;
            case COORDINATOR -> coreReach.get(core).coordinator;
        };
    }

    /** Of a node that is a broker. */
    Gateway gateway(int core) {
        return gateways.get(core);
    }

    /** The way from a core to whichever coordinator leads. */
    Endpoint leader(int core) {
        return coreReach.get(core).peers.coordinator();
    }

    /** Copies travel on a core's sockets: they must not delay heartbeats, and a broker's cores learn who is down. */
    private Endpoint repairSource(NodeAddress node) {
        ClusterPeers peers = coreReach.get(coreReach.size() - 1).peers;
        return new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                lastCore.execute(() -> {
                    peers.learn(List.of(node));
                    peers.backupReader(node.nodeId()).call(request, payload, reply.on(control.loop()));
                });
            }
        };
    }

    private Register register(long incarnation) {
        return new Register(
                identity.clusterId(),
                plan.nodeId(),
                identity.directoryId(),
                incarnation,
                plan.advertise(),
                plan.rack(),
                plan.roles().stream().sorted().toList(),
                plan.sharedLogs(),
                plan.expectedBackups(),
                plan.heapBytes(),
                freeBytes(),
                backup == null ? Register.Loss.NOTHING : backup.loss(),
                plan.listeners());
    }

    private Heartbeat heartbeat(long incarnation) {
        Map<Integer, Long> serving = broker == null ? Map.of() : broker.servingLogs();
        return new Heartbeat(
                plan.nodeId(),
                incarnation,
                freeBytes(),
                serving.keySet().stream().mapToInt(Integer::intValue).toArray(),
                metrics.take(control.loop().nanoTime()),
                backup != null && backup.diskFailing(),
                backup == null ? new long[0] : backup.damagedSegments(),
                backup != null && backup.diskFull(),
                serving.values().stream().mapToLong(Long::longValue).toArray());
    }

    private long freeBytes() {
        return backup == null ? 0 : backup.freeBytes();
    }
}
