package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.Metric;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Probe;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A node's process as a coordinator sees it: it answers probes, restores as the test says, and sends heartbeats. */
final class FakeNode implements Endpoint {
    final SimProcess process;
    final Set<Long> damaged = new TreeSet<>();
    Register registration;
    long freeBytes = Requests.FREE_BYTES;
    int[] servingLogs = {};
    List<Metric> metrics = List.of();
    boolean diskFailing;
    boolean diskFull;
    boolean sendsHeartbeats = true;
    long[] appendedBytes = {};
    BiConsumer<ShedLanes, Reply<ShedLanes.Result>> onShed = (shed, reply) -> reply.ok(new ShedLanes.Result(0));

    private final SimLoop loop;
    private final Consumer<Heartbeat> toLeader;
    private final Consumer<Restoring> onRestore;

    /** A request to restore that has not been answered. */
    record Restoring(FakeNode node, RestoreReplica request, Reply<RestoreReplica.Result> reply) {
        int targetId() {
            return node.registration.nodeId();
        }

        long segmentId() {
            return request.segmentId();
        }

        List<Integer> sourceIds() {
            return request.sources().stream().map(NodeAddress::nodeId).toList();
        }

        void succeed() {
            node.damaged.remove(segmentId());
            findOnly(request.length());
        }

        void findOnly(int intactBytes) {
            reply.ok(new RestoreReplica.Result(intactBytes));
        }

        void fail() {
            reply.fail(ErrorCode.UNAVAILABLE.because("The disk is on fire."));
        }
    }

    FakeNode(Simulator simulator, Register registration, Consumer<Heartbeat> toLeader, Consumer<Restoring> onRestore) {
        this.process = simulator.newProcess(registration.address().host());
        this.loop = process.newLoop();
        this.registration = registration;
        this.toLeader = toLeader;
        this.onRestore = onRestore;
        simulator.network().serve(loop, registration.address(), this);
        beatLater();
    }

    Heartbeat heartbeat() {
        return new Heartbeat(
                registration.nodeId(),
                registration.incarnation(),
                freeBytes,
                servingLogs,
                metrics,
                diskFailing,
                damaged.stream().mapToLong(Long::longValue).toArray(),
                diskFull,
                Arrays.copyOf(appendedBytes, servingLogs.length));
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        payload.release();
        if (request instanceof Probe probe) {
            loop.schedule(
                    TimeUnit.MILLISECONDS.toNanos(probe.waitMillis()),
                    () -> reply.to(probe).ok(Done.DONE));
        } else if (request instanceof ShedLanes shed) {
            onShed.accept(shed, reply.to(shed));
        } else {
            RestoreReplica restore = (RestoreReplica) request;
            onRestore.accept(new Restoring(this, restore, reply.to(restore)));
        }
    }

    private void beatLater() {
        loop.schedule(TimeUnit.MILLISECONDS.toNanos(Heartbeat.INTERVAL_MILLIS), () -> {
            if (sendsHeartbeats) {
                toLeader.accept(heartbeat());
            }
            beatLater();
        });
    }
}
