package io.braid.internal.node.access;

import io.braid.internal.protocol.access.Login;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.netty.NettyNetwork;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import io.braid.internal.protocol.tls.TlsFiles;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A connection on which a test sends exactly the native requests that it means to. */
final class Caller implements AutoCloseable {
    private final NettyLoop loop = NettyLoop.forSockets("caller", Throwable::printStackTrace);
    private final Connection connection;

    /** Without a {@code user} it does not log in. */
    Caller(SecureCluster cluster, String user, boolean asNode) {
        Tls tls = new Tls(new TlsFiles(cluster.folder.resolve("ca.pem"), null, null), false);
        Login login = user == null ? null : Login.of(Scram.SHA_256, user, SecureCluster.PASSWORD);
        connection = new Connection(
                loop,
                new NettyNetwork(loop, new Credentials(tls, login)),
                Address.parse(cluster.address(0)),
                new Hello(asNode, "", Hello.ANY_NODE),
                Duration.ofMinutes(1));
    }

    /** Returns the response or the failure. */
    <R> Object ask(Request<R> request, ByteBuf payload) {
        CompletableFuture<Object> outcome = new CompletableFuture<>();
        loop.execute(() -> connection.call(request, payload, Reply.of(outcome::complete, outcome::complete)));
        return outcome.join();
    }

    Object ask(Request<?> request) {
        return ask(request, Unpooled.EMPTY_BUFFER);
    }

    @Override
    public void close() {
        loop.close();
    }
}
