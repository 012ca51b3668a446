package io.braid.internal.broker.core;

import io.braid.internal.protocol.message.LocateSegment;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.Simulator;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;

/** A core's peers when there is only a backup to read from, and a coordinator that knows of no other. */
public final class OneBackup implements Peers {
    public static final int[] REPLICAS = {0};

    private static final BrokerMeters METERS = new BrokerMeters(new SimpleMeterRegistry());

    private final Loop loop;
    private final Endpoint backup;

    private OneBackup(Loop loop, Endpoint backup) {
        this.loop = loop;
        this.backup = backup;
    }

    /** A tenure whose reads go to {@code backup}. */
    public static Tenure tenure(Simulator simulator, Endpoint backup) {
        Loop loop = simulator.newProcess("broker").newLoop();
        Duration second = Duration.ofSeconds(1);
        int bytes = 64 << 10;
        BrokerConfig config = new BrokerConfig(
                0, bytes, bytes, bytes, bytes, bytes, bytes, bytes, second, second, second, bytes, 1L << 30);
        return new Tenure(Core.of(loop, config, new OneBackup(loop, backup), METERS, 1), 1, 1);
    }

    @Override
    public Endpoint coordinator() {
        return new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                loop.execute(() -> reply.to((LocateSegment) request).ok(new LocateSegment.Result(REPLICAS, List.of())));
            }
        };
    }

    @Override
    public Endpoint backup(int nodeId) {
        throw new AssertionError("A write");
    }

    @Override
    public Endpoint backupReader(int nodeId) {
        return new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                loop.execute(() -> backup.call(request, payload, reply));
            }
        };
    }

    @Override
    public void learn(List<NodeAddress> nodes) {}

    @Override
    public void learnDown(int[] nodeIds) {}

    @Override
    public boolean isDown(int nodeId) {
        return false;
    }
}
