package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.NativeAccess;
import io.netty.channel.Channel;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.NetUtil;

/** Chooses between Netty's native transport and NIO. */
final class Transport {
    static final boolean NATIVE = NativeAccess.isAllowedFor(NetUtil.class) && Epoll.isAvailable();

    private Transport() {}

    static IoHandlerFactory ioHandler() {
        return NATIVE ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
    }

    static Channel newChannel() {
        return NATIVE ? new EpollSocketChannel() : new NioSocketChannel();
    }

    /** NIO has no such option. */
    static void limitUnsentTime(Channel channel, int millis) {
        if (NATIVE) {
            channel.config().setOption(EpollChannelOption.TCP_USER_TIMEOUT, millis);
        }
    }

    static ServerChannel newServerChannel() {
        return NATIVE ? new EpollServerSocketChannel() : new NioServerSocketChannel();
    }
}
