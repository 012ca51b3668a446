package io.braid.internal.client;

import io.braid.client.Braid;
import io.braid.internal.client.admin.BraidAdmin;
import io.braid.internal.client.cluster.Bootstrap;
import io.braid.internal.client.cluster.ClientMeters;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.consumer.ConsumerBuilder;
import io.braid.internal.client.producer.ProducerBuilder;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.netty.NettyNetwork;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The client of one cluster. It runs on a thread of its own, or on any {@link Loop}: a simulation uses the methods that
 * return futures, here and on the classes that this one hands out, with {@code trySend} and polls that do not wait.
 */
public final class BraidClient implements Braid {
    private static final System.Logger LOG = System.getLogger(BraidClient.class.getName());

    private final Cluster cluster;
    private final IoThread io;
    private final Runnable stopLoop;
    private final OpenParts parts = new OpenParts();

    private BraidClient(Cluster cluster, Runnable stopLoop) {
        this.cluster = cluster;
        this.io = cluster.io();
        this.stopLoop = stopLoop;
    }

    /** Starts an I/O thread, and waits until it has found the cluster. */
    public static BraidClient connect(String servers, Credentials credentials, Duration timeout) {
        List<Address> addresses = Address.parseList(servers);
        Arguments.timeout(timeout);
        NettyLoop loop = NettyLoop.forSockets(
                "braid-client", fault -> LOG.log(System.Logger.Level.ERROR, "A fault in the Braid client.", fault));
        IoThread io = new IoThread(loop, loop::inLoop);
        try {
            Cluster cluster =
                    io.await(() -> Bootstrap.find(io, new NettyNetwork(loop, credentials), addresses, timeout));
            Tls tls = credentials.tls();
            Runnable stopReloading = tls == null ? () -> {} : tls.keepFresh();
            return new BraidClient(cluster, () -> {
                stopReloading.run();
                loop.close();
            });
        } catch (RuntimeException e) {
            loop.close();
            throw e;
        }
    }

    /** A client for which every caller counts as the I/O thread, so that each call that would wait throws. */
    public static CompletableFuture<BraidClient> connectAsync(
            Loop loop, Network network, List<Address> servers, Duration timeout) {
        IoThread io = new IoThread(loop, () -> true);
        return io.submit(() -> Bootstrap.find(io, network, servers, timeout))
                .thenApply(cluster -> new BraidClient(cluster, () -> {}));
    }

    public ClientMeters meters() {
        return cluster.meters();
    }

    public String clusterId() {
        return cluster.clusterId();
    }

    @Override
    public BraidAdmin admin() {
        return new BraidAdmin(cluster);
    }

    @Override
    public ProducerBuilder producer() {
        return new ProducerBuilder(cluster, parts);
    }

    @Override
    public ConsumerBuilder consumer() {
        return new ConsumerBuilder(cluster, parts);
    }

    @Override
    public void close() {
        io.checkMayWait();
        try {
            IoThread.join(parts.closeAll());
        } finally {
            // Only an interrupt leaves anything to halt. No record's future may outlive the thread that completes it.
            io.loop().execute(() -> {
                parts.haltAll();
                cluster.close();
            });
            stopLoop.run();
            io.stop();
        }
    }
}
