package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.access.Login;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Network;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens real sockets for one loop. */
public final class NettyNetwork implements Network {
    /** The system's resolver blocks, so host names are looked up off the loop. */
    private static final Executor RESOLVER =
            Executors.newCachedThreadPool(new DefaultThreadFactory("braid-resolver", true));

    private static final Pattern NATIVE_PREFIX = Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: ");

    private final NettyLoop loop;
    private final Credentials credentials;

    public NettyNetwork(NettyLoop loop, Credentials credentials) {
        this.loop = loop;
        this.credentials = credentials;
    }

    @Override
    public @Nullable Login login() {
        return credentials.login();
    }

    @Override
    public Socket connect(Address address, Socket.Listener listener) {
        Channel channel;
        try {
            channel = Transport.newChannel();
        } catch (ChannelException e) {
            return new UnopenedSocket(loop, listener, describe(Objects.requireNonNullElse(e.getCause(), e)));
        }
        Tls tls = credentials.tls();
        NettySocket socket = new NettySocket(loop, channel, tls == null ? null : tls.caller(loop.allocator(), address));
        socket.start(listener);
        loop.eventLoop().register(channel);
        Executor resolver = NetUtil.isValidIpV4Address(address.host()) ? loop : RESOLVER;
        resolver.execute(() -> {
            InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
            if (resolved.isUnresolved()) {
                socket.lost("its host name is unknown");
                return;
            }
            loop.execute(() -> channel.connect(resolved).addListener(outcome -> {
                if (!outcome.isSuccess()) {
                    socket.lost(describe(outcome.cause()));
                }
            }));
        });
        return socket;
    }

    /** The operating system's words for a fault, without the system call and the address that Netty adds. */
    static String describe(Throwable cause) {
        String message = Objects.requireNonNullElse(cause.getMessage(), "the connection is closed");
        return NATIVE_PREFIX
                .matcher(message)
                .replaceFirst("")
                .replaceFirst(": \\S*/\\S+$", "")
                .toLowerCase(Locale.ROOT);
    }
}
