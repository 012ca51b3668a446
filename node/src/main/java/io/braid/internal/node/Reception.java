package io.braid.internal.node;

import io.braid.internal.node.access.Guard;
import io.braid.internal.node.access.Names;
import io.braid.internal.node.access.SessionKey;
import io.braid.internal.node.placement.Adaptation;
import io.braid.internal.node.placement.Crossings;
import io.braid.internal.node.placement.Helm;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Probe;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.rpc.Server;
import io.braid.internal.protocol.rpc.ServerConnection;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Welcomes a node's connections, and passes each request to the role that answers it. */
public final class Reception {
    /** About ten times what a remembered name takes. */
    private static final int HEAP_BYTES_PER_NAME = 1024;

    private static final Failure NO_USERS = ErrorCode.INVALID_REQUEST.because(
            "The cluster lets anyone in, and has no users. Set auth.secret on every node to turn them on.");

    /** What one core's connections share. */
    private record Desk(Door door, Names names, Turnstile turnstile) {}

    private final List<? extends Loop> cores;
    private final Supplier<Identity> identity;
    private final List<Desk> desks;
    private final List<Door> doors;
    private final Crossings crossings;
    private final @Nullable Adaptation adaptation;
    private volatile @Nullable Roles roles;

    /** {@code logins} is null in a cluster without users, and {@code adaptation} where nothing changes cores. */
    public Reception(
            List<? extends Loop> cores,
            Supplier<Identity> identity,
            NodePlan plan,
            @Nullable Logins logins,
            @Nullable Adaptation adaptation,
            MeterRegistry meters) {
        this.cores = cores;
        this.identity = identity;
        AtomicInteger clients = new AtomicInteger();
        int names = (int) (plan.heapBytes() / HEAP_BYTES_PER_NAME / cores.size());
        this.desks = cores.stream()
                .map(core ->
                        new Desk(new Door(core, plan.doors(), clients, logins), new Names(names), new Turnstile(core)))
                .toList();
        this.doors = desks.stream().map(Desk::door).toList();
        this.crossings = new Crossings(cores.size(), meters);
        this.adaptation = cores.size() > 1 ? adaptation : null;
        for (int core = 0; core < doors.size(); core++) {
            doors.get(core).steerBy(new Helm(core, doors, this::coreOf, crossings, this.adaptation, meters));
        }
        long requestMemoryBytes = plan.doors().requestBytes() * cores.size();
        Gauge.builder("braid.node.connections", () -> clients)
                .description("Connections of clients, in either protocol")
                .register(meters);
        FunctionCounter.builder("braid.node.hangups", desks, all -> (double)
                        all.stream().mapToLong(desk -> desk.door.hangUps()).sum())
                .description("Connections that were refused or ended, as for a wrong password or a limit")
                .register(meters);
        Gauge.builder(
                        "braid.node.request.bytes",
                        () -> desks.stream()
                                .mapToLong(desk -> desk.door.requestBytes())
                                .sum())
                .description("Memory for clients' unanswered requests, in use")
                .register(meters);
        Gauge.builder("braid.node.limit.request.bytes", () -> requestMemoryBytes)
                .description("Memory for clients' unanswered requests, at most")
                .register(meters);
    }

    /** Before this, the node answers only who it is. */
    public void open(Roles started) {
        roles = started;
        if (adaptation != null) {
            started.balanceCores(adaptation.busyBytesPerSecond());
        }
    }

    Crossings crossings() {
        return crossings;
    }

    /** Called on the core that has the new socket. */
    public Socket.Listener accept(int core, Socket socket, String listener) {
        return new ServerConnection(desks.get(core).door, socket, new Clerk(core, listener, new SessionKey()));
    }

    /** The same for a Kafka client, which is sent away until the node has joined, and so tries another. */
    public Socket.Listener acceptKafka(int core, Socket socket, String listener) {
        Roles running = roles;
        if (running != null && running.knowsUsers()) {
            return running.gateway(core)
                    .accept(doors.get(core), socket, listener, door -> running.gateway(doors.indexOf(door)));
        }
        cores.get(core).execute(socket::close);
        return new Socket.Listener() {
            @Override
            public void onBytes(ByteBuf bytes) {
                bytes.release();
            }

            @Override
            public void onClosed(String reason, boolean connected) {}
        };
    }

    private int coreOf(int logId) {
        Roles running = roles;
        return running == null ? Hello.ANY_CORE : running.coreOf(logId);
    }

    /** The reception as one connection meets it. */
    private final class Clerk implements Server {
        private final int core;
        private final String listener;
        private final SessionKey sessionKey;

        Clerk(int core, String listener, SessionKey sessionKey) {
            this.sessionKey = sessionKey;
            this.listener = listener;
            this.core = core;
        }

        @Override
        public Server behind(Door door) {
            return new Clerk(doors.indexOf(door), listener, sessionKey);
        }

        @Override
        public @Nullable Failure refusal(Hello hello) {
            Identity self = identity.get();
            if (hello.fromNode() && !listener.equals(ListenerAddress.MAIN)) {
                return ErrorCode.WRONG_CLUSTER.because(
                        "That is the external listener of node " + self.nodeId() + ", which is only for clients.");
            }
            if (!hello.clusterId().isEmpty() && self.clusterId().isEmpty()) {
                return ErrorCode.UNREACHABLE.because("Node " + self.nodeId() + " has not joined a cluster yet.");
            }
            if (!hello.clusterId().isEmpty() && !hello.clusterId().equals(self.clusterId())) {
                return ErrorCode.WRONG_CLUSTER.because("The node at that address belongs to cluster " + self.clusterId()
                        + ", not to the one that the caller was using.");
            }
            if (hello.nodeId() != Hello.ANY_NODE && hello.nodeId() != self.nodeId()) {
                return ErrorCode.WRONG_CLUSTER.because(
                        "Node " + self.nodeId() + " has the address that was given for node " + hello.nodeId() + ".");
            }
            return null;
        }

        @Override
        public Endpoint endpoint(Hello hello, User user, BooleanSupplier isGone) {
            Desk desk = desks.get(core);
            if (hello.fromNode()) {
                return new Endpoint() {
                    @Override
                    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                        dispatch(true, request, payload, reply);
                    }
                };
            }
            Endpoint direct = new Endpoint() {
                @Override
                public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                    if (user == User.ANYONE && (request instanceof ChangeUser || request instanceof ListUsers)) {
                        payload.release();
                        reply.fail(NO_USERS);
                    } else {
                        dispatch(false, throughListener(request), payload, reply);
                    }
                }
            };
            Endpoint paced = desk.turnstile.before(direct, isGone);
            return user.isBuiltIn() ? paced : new Guard(user, sessionKey, isGone, desk.names, direct, paced);
        }

        /** Has the coordinator answer with the addresses that are of use to this listener's clients. */
        @SuppressWarnings("unchecked") // Each is replaced by one of its own class.
        private <R> Request<R> throughListener(Request<R> request) {
            if (request instanceof LookupStreams lookup) {
                return (Request<R>) new LookupStreams(lookup.names(), listener);
            }
            return request instanceof DescribeCluster ? (Request<R>) new DescribeCluster(listener) : request;
        }

        private <R> void dispatch(boolean fromNode, Request<R> request, ByteBuf payload, Reply<R> reply) {
            Role role = MessageType.of(request).role();
            Endpoint target = role == null ? null : target(role, fromNode);
            if (target != null) {
                target.call(request, payload, reply);
                return;
            }
            payload.release();
            Identity self = identity.get();
            if (request instanceof Identify identify) {
                reply.to(identify).ok(new Identify.Result(self.clusterId(), self.nodeId(), self.hasVoted()));
            } else if (request instanceof Probe probe) {
                answer(probe, reply.to(probe));
            } else {
                ErrorCode error = role == Role.COORDINATOR && fromNode ? ErrorCode.NOT_LEADER : ErrorCode.UNAVAILABLE;
                reply.fail(error.because("Node " + self.nodeId() + " is still starting, or is not a "
                        + String.valueOf(role).toLowerCase(Locale.ROOT) + "."));
            }
        }

        private void answer(Probe probe, Reply<Done> reply) {
            Roles running = roles;
            if (probe.leading() && running != null) {
                running.followLeader(probe.voterId());
            }
            long waitNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(probe.waitMillis(), Probe.MAX_WAIT_MILLIS));
            cores.get(core).schedule(waitNanos, () -> reply.ok(Done.DONE));
        }

        /** Clients may ask any node for metadata. Nodes find the leader themselves, so nothing is forwarded twice. */
        private @Nullable Endpoint target(Role role, boolean fromNode) {
            Roles running = roles;
            if (running == null) {
                return null;
            }
            if (role == Role.COORDINATOR) {
                return fromNode ? running.endpoint(core, role) : running.leader(core);
            }
            return running.hasJoined() ? running.endpoint(core, role) : null;
        }
    }
}
