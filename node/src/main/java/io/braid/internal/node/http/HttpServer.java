package io.braid.internal.node.http;

import io.braid.internal.protocol.netty.NettyListener;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Tls;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves fixed paths. Whatever goes wrong here ends a connection, and never the node. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final int MAX_CONNECTIONS = 512;
    private static final int MAX_BODY_BYTES = 1024;

    /** Browsers send the cookies of everything else on the same host. */
    private static final int MAX_HEADER_BYTES = 32 << 10;

    private static final int MAX_LINE_BYTES = 8 << 10;

    /** It counts from the last answer, so a request that trickles in does not keep its connection. */
    private static final int IDLE_SECONDS = 75;

    private final Map<String, Handler> routes;
    private final NettyLoop loop;
    private final NettyListener listener;
    private final Porter porter;

    /** The one that has been silent longest first. Past the limit it makes room, so none can keep a probe out. */
    private final Set<Channel> connections = new LinkedHashSet<>();

    public HttpServer(String threadName, Address address, Porter porter, Map<String, Handler> routes)
            throws IOException {
        this.porter = porter;
        this.routes = Map.copyOf(routes);
        this.loop = NettyLoop.forSockets(threadName, fault -> LOG.error("A fault in the HTTP server.", fault));
        try {
            this.listener = new NettyListener(List.of(loop), address, (channel, index) -> setUp(channel));
        } catch (IOException e) {
            loop.close();
            throw e;
        }
    }

    @Override
    public void close() {
        listener.close();
        loop.close();
    }

    private void onRequest(Channel channel) {
        if (connections.remove(channel)) {
            connections.add(channel);
        }
    }

    private void setUp(Channel channel) {
        if (connections.size() >= MAX_CONNECTIONS) {
            Channel oldest = connections.iterator().next();
            connections.remove(oldest);
            oldest.close();
        }
        connections.add(channel);
        channel.closeFuture().addListener(closed -> connections.remove(channel));
        Tls tls = porter.tls();
        if (tls != null) {
            channel.pipeline().addLast(tls.acceptor(false));
        }
        channel.pipeline()
                .addLast(
                        new IdleStateHandler(0, IDLE_SECONDS, 0),
                        new HttpServerCodec(MAX_LINE_BYTES, MAX_HEADER_BYTES, MAX_BODY_BYTES),
                        new HttpServerKeepAliveHandler(),
                        new HttpObjectAggregator(MAX_BODY_BYTES),
                        new Exchanges(routes, porter, () -> onRequest(channel)));
    }
}
