package io.braid.internal.cli;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.netty.NettyListener;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.rpc.ServerConnection;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.OpenServer;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.List;

/** A scripted node on loopback, of a cluster that is under repair and whose one stream has a gap. */
final class DamagedCluster implements Endpoint, AutoCloseable {
    static final long RESUME_OFFSET = 9_000_000_000_000_000_000L;

    private static final StreamEntry STREAM =
            new StreamEntry("s", 1, new StreamSpec(1, 1, 3, Durability.REPLICATED, 0, 1000, 2), false);
    private static final long LANE_ID = LaneId.of(1, 0);

    private final NettyLoop loop = NettyLoop.forSockets("damaged-cluster", Throwable::printStackTrace);
    private final NettyListener listener;
    private List<String> losses = List.of("Log 1 has lost a segment.");

    DamagedCluster() throws IOException {
        listener = new NettyListener(
                new Address("127.0.0.1", 0),
                List.of(loop),
                null,
                (index, socket) -> new ServerConnection(Door.open(loop, 1 << 20), socket, new OpenServer(this)));
    }

    Address address() {
        return new Address("127.0.0.1", listener.port());
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        payload.release();
        if (request instanceof Identify identify) {
            reply.to(identify).ok(new Identify.Result("damaged", 0, true));
        } else if (request instanceof DescribeCluster describe) {
            reply.to(describe)
                    .ok(new DescribeCluster.Result(
                            "damaged",
                            0,
                            1,
                            1,
                            List.of(),
                            List.of("Node 2 is down."),
                            List.of("Log 2 has lost records."),
                            new DescribeCluster.Repair(3, 2048, 1024),
                            new DescribeCluster.Transactions(0, List.of())));
        } else if (request instanceof AcceptLoss accept) {
            reply.to(accept).ok(new AcceptLoss.Result(losses));
            losses = accept.confirmed() ? List.of() : losses;
        } else if (request instanceof LookupStreams lookup) {
            reply.to(lookup)
                    .ok(new LookupStreams.Result(
                            "damaged",
                            1,
                            List.of(new LookupStreams.StreamRoute(STREAM, new int[] {1}, List.of(), new int[0])),
                            List.of(new LookupStreams.LogRoute(1, 0, 1)),
                            List.of(new NodeAddress(0, address())),
                            0));
        } else if (request instanceof FindOffsets find) {
            long offset = find.timestamp() == FindOffsets.EARLIEST ? 0 : RESUME_OFFSET + 1;
            reply.to(find).ok(new FindOffsets.Result(new long[] {offset}, List.of()));
        } else if (request instanceof Fetch fetch && fetch.offsets().length > 0) {
            fetchFrom(fetch.offsets()[0], reply.to(fetch));
        }
    }

    @Override
    public void close() {
        listener.close();
        loop.close();
    }

    private static void fetchFrom(long offset, Reply<Fetch.Result> reply) {
        if (offset == 0) {
            Fetch.LaneFailure gap = new Fetch.LaneFailure(LANE_ID, ErrorCode.DATA_LOST.because("Lost."), RESUME_OFFSET);
            reply.ok(new Fetch.Result(List.of(gap)), TestChunks.stored(LANE_ID, 0, 0, "before"));
        } else {
            reply.ok(new Fetch.Result(List.of()), TestChunks.stored(LANE_ID, RESUME_OFFSET, 0, "after"));
        }
    }
}
