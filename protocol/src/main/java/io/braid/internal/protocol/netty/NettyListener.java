package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.tls.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.unix.UnixChannelOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Accepts connections on one port for several loops. With the native transport each loop has a listening socket of its
 * own and the kernel spreads connections over them; with NIO one socket deals them out in turn.
 */
public final class NettyListener implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(NettyListener.class.getName());

    /** Makes the listener of a new socket, on the socket's loop. */
    public interface Acceptor {
        Socket.Listener accept(int loopIndex, Socket socket);
    }

    private final List<NettyLoop> loops;
    private final ObjIntConsumer<Channel> setUp;
    private final List<Channel> channels = new ArrayList<>();
    private final int port;

    /** Port 0 picks a free one. The exception's message gives the operating system's reason. */
    public NettyListener(Address address, List<NettyLoop> loops, @Nullable Tls tls, Acceptor acceptor)
            throws IOException {
        this(loops, address, (channel, loopIndex) -> {
            NettySocket socket =
                    new NettySocket(loops.get(loopIndex), channel, tls == null ? null : tls.acceptor(true));
            socket.start(acceptor.accept(loopIndex, socket));
        });
    }

    /** For a protocol that has a Netty codec. {@code setUp} gets each channel on its loop, before it is registered. */
    public NettyListener(List<NettyLoop> loops, Address address, ObjIntConsumer<Channel> setUp) throws IOException {
        this.loops = List.copyOf(loops);
        this.setUp = setUp;
        InetAddress host = InetAddress.getByName(address.host());
        // SO_REUSEPORT would let two nodes share a port in silence. A plain socket first proves that it is free.
        try (ServerSocket probe = new ServerSocket(address.port(), 1, host)) {
            port = probe.getLocalPort();
        }
        for (int i = 0; i < (Transport.NATIVE ? loops.size() : 1); i++) {
            bind(i, new InetSocketAddress(host, port));
        }
    }

    public int port() {
        return port;
    }

    /** Stops accepting. Open connections end with their loops. */
    @Override
    public void close() {
        channels.forEach(channel -> channel.close().awaitUninterruptibly());
    }

    private void bind(int loopIndex, InetSocketAddress address) throws IOException {
        Channel channel = Transport.newServerChannel();
        channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
        if (Transport.NATIVE) {
            channel.config().setOption(UnixChannelOption.SO_REUSEPORT, true);
        }
        channel.pipeline().addLast(new Dealer(loopIndex));
        loops.get(loopIndex).eventLoop().register(channel).syncUninterruptibly();
        channels.add(channel);
        ChannelFuture bound = channel.bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(NettyNetwork.describe(bound.cause()), bound.cause());
        }
    }

    /** Gives each accepted channel to a loop. */
    private final class Dealer extends ChannelInboundHandlerAdapter {
        private int next;

        Dealer(int first) {
            next = first;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object accepted) {
            int loopIndex = next;
            if (!Transport.NATIVE) {
                next = (next + 1) % loops.size();
            }
            NettyLoop loop = loops.get(loopIndex);
            Channel channel = (Channel) accepted;
            loop.execute(() -> {
                setUp.accept(channel, loopIndex);
                loop.eventLoop().register(channel);
            });
        }

        /** Out of file descriptors, as a rule. A pause keeps the loop from spinning until some are free. */
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            LOG.log(System.Logger.Level.WARNING, "Cannot accept a connection: {0}.", NettyNetwork.describe(cause));
            context.channel().config().setAutoRead(false);
            context.executor().schedule(() -> context.channel().config().setAutoRead(true), 1, TimeUnit.SECONDS);
        }
    }
}
