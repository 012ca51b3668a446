package io.braid.internal.protocol.netty;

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
    private static final int FIRST_JAVA_TO_WARN_OF_NATIVE_CODE = 24;

    static final boolean NATIVE = mayLoadNativeCode() && Epoll.isAvailable();

    private Transport() {}

    /** A program that has not asked for native access gets NIO, rather than a warning from its JVM. */
    private static boolean mayLoadNativeCode() {
        if (Runtime.version().feature() < FIRST_JAVA_TO_WARN_OF_NATIVE_CODE) {
            return true;
        }
        try {
            return (Boolean) Module.class.getMethod("isNativeAccessEnabled").invoke(NetUtil.class.getModule());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Java 24 and later have Module.isNativeAccessEnabled.", e);
        }
    }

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
