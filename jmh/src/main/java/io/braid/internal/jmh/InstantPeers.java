package io.braid.internal.jmh;

import io.braid.internal.broker.core.BrokerMeters;
import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Peers;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.stream.LongStream;

/** A cluster that stores nothing, and agrees on the loop's next turn. It leaves only the broker's work to measure. */
final class InstantPeers implements Peers, Endpoint {
    private static final int[] REPLICAS = {0, 1, 2};

    private final Loop loop;

    private InstantPeers(Loop loop) {
        this.loop = loop;
    }

    /** The only core of a broker with the default settings. */
    static Core newCore(Loop loop) {
        BrokerMeters meters = new BrokerMeters(new SimpleMeterRegistry());
        return Core.of(loop, Microbenchmark.defaultPlan().broker(), new InstantPeers(loop), meters, 1);
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        payload.release();
        if (request instanceof Replicate replicate) {
            loop.execute(() -> reply.to(replicate).ok(Done.DONE));
        } else if (request instanceof AwaitSync await) {
            loop.execute(() -> reply.to(await).ok(Done.DONE));
        } else if (request instanceof AdvanceLog advance) {
            loop.execute(() -> reply.to(advance).ok(allocate(advance)));
        } else {
            throw new IllegalArgumentException("An append was not expected to send " + request + ".");
        }
    }

    @Override
    public Endpoint coordinator() {
        return this;
    }

    @Override
    public Endpoint backup(int nodeId) {
        return this;
    }

    @Override
    public Endpoint backupReader(int nodeId) {
        return this;
    }

    @Override
    public void learn(List<NodeAddress> nodes) {}

    @Override
    public void learnDown(int[] nodeIds) {}

    @Override
    public boolean isDown(int nodeId) {
        return false;
    }

    private static AdvanceLog.Result allocate(AdvanceLog request) {
        List<VirtualSegment> segments = LongStream.rangeClosed(request.after() + 1, request.after() + request.wanted())
                .mapToObj(id -> new VirtualSegment(id, REPLICAS, VirtualSegment.OPEN))
                .toList();
        return new AdvanceLog.Result(segments, "", List.of(), LogPosition.START, new AdvanceLog.Losses(0, 0, 0));
    }
}
