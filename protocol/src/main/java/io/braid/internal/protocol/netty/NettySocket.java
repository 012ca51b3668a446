package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.tls.TlsFaults;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A socket on a Netty channel. */
final class NettySocket extends ChannelInboundHandlerAdapter implements Socket {
    /** A peer that takes nothing for this long is dropped, so that what waits for it does not hold memory for ever. */
    private static final int MAX_UNSENT_MILLIS = 60_000;

    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(2 << 20, 4 << 20);

    private final Channel channel;
    private final List<ByteBuf> early = new ArrayList<>();
    private final boolean expectsTls;
    private NettyLoop loop;
    private OncePerTurn flush;
    private @Nullable Listener listener;
    private long queuedBytes;
    private boolean connected;
    private boolean reading = true;

    /** {@code tls} is the handler that goes between the channel and this, or null. */
    NettySocket(NettyLoop loop, Channel channel, @Nullable ChannelHandler tls) {
        this.expectsTls = tls != null;
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
        this.loop = loop;
        this.channel = channel;
        this.flush = new OncePerTurn(loop, channel::flush);
    }

    /** Must come before the channel is registered. */
    void start(Listener socketListener) {
        listener = socketListener;
        channel.config().setOption(ChannelOption.TCP_NODELAY, true);
        channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        Transport.limitUnsentTime(channel, MAX_UNSENT_MILLIS);
        channel.config()
                .setAllocator(loop.allocator())
                .setWriteBufferWaterMark(UNSENT_BYTES)
                .setRecvByteBufAllocator(
                        new ReadBuffers(() -> listener == null || expectsTls ? null : listener.room()));
        channel.pipeline().addLast(this);
    }

    @Override
    public void write(ByteBuf bytes) {
        if (listener == null) {
            bytes.release();
        } else if (connected) {
            long before = unsentBytes();
            if (expectsTls) {
                // TLS may append to the buffer that it is given, and lets go of it early. Budgets go by its release.
                channel.write(bytes.retainedSlice()).addListener(sent -> bytes.release());
            } else {
                channel.write(bytes, channel.voidPromise());
            }
            queuedBytes += unsentBytes() - before;
            flush.request();
        } else {
            early.add(bytes);
        }
    }

    @Override
    public boolean isWritable() {
        return channel.isWritable();
    }

    @Override
    public long unsentBytes() {
        ChannelOutboundBuffer queue = channel.unsafe().outboundBuffer();
        return queue == null ? 0 : queue.totalPendingWriteBytes() - queue.currentProgress();
    }

    @Override
    public long sentBytes() {
        return queuedBytes - unsentBytes();
    }

    @Override
    public Encryption encryption() {
        if (!expectsTls) {
            return Encryption.OFF;
        }
        return channel.pipeline().get(SslHandler.class) != null ? Encryption.ON : Encryption.MISSING;
    }

    @Override
    public void setReading(boolean wanted) {
        if (reading != wanted) {
            reading = wanted;
            channel.config().setAutoRead(wanted);
        }
    }

    @Override
    public void moveTo(Loop target, ByteBuf unread, Function<Socket, Listener> arrival) {
        NettyLoop source = loop;
        Luggage luggage = new Luggage(unread);
        listener = luggage;
        // What the channel's last events have queued on this loop runs before the other loop sees the socket.
        channel.deregister()
                .addListener(left -> source.execute(() -> {
                    loop = (NettyLoop) target;
                    flush = new OncePerTurn(loop, channel::flush);
                    loop.eventLoop()
                            .register(channel)
                            .addListener(came ->
                                    loop.guarded(() -> arrive(luggage, arrival)).run());
                }));
    }

    @Override
    public void close() {
        listener = null;
        early.forEach(ByteBuf::release);
        early.clear();
        if (channel.isRegistered()) {
            channel.flush().close();
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        connected = true;
        early.forEach(this::write);
        early.clear();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        take((ByteBuf) message);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        loop.execute(() -> {
            if (listener != null && channel.isWritable()) {
                listener.onWritable();
            }
        });
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        lost("the other side closed it");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Throwable fault = cause instanceof DecoderException && cause.getCause() != null ? cause.getCause() : cause;
        String distrust = fault instanceof SSLException refusal ? TlsFaults.explain(refusal) : null;
        if (distrust != null) {
            end(last -> last.onDistrust(distrust));
            return;
        }
        if (!(cause instanceof IOException || cause instanceof DecoderException)) {
            loop.fault(cause);
        }
        lost(NettyNetwork.describe(fault));
    }

    /** A refusal is known before the close that it causes, and must be the first to be told. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.cause() instanceof SSLException) {
            exceptionCaught(context, handshake.cause());
        }
    }

    void lost(String reason) {
        end(last -> last.onClosed(reason, connected));
    }

    private void arrive(Luggage luggage, Function<Socket, Listener> arrival) {
        listener = arrival.apply(this);
        for (ByteBuf bytes : luggage.unread) {
            take(bytes);
        }
        if (!channel.isOpen()) {
            lost("the other side closed it");
        }
    }

    private void take(ByteBuf bytes) {
        if (listener == null) {
            bytes.release();
        } else {
            listener.onBytes(bytes);
        }
    }

    private void end(Consumer<Listener> tell) {
        loop.execute(() -> {
            Listener last = listener;
            close();
            if (last != null) {
                tell.accept(last);
            }
        });
    }

    @Override
    public String toString() {
        return channel.remoteAddress() instanceof InetSocketAddress peer
                ? new Address(peer.getHostString(), peer.getPort()).toString()
                : "an unknown address";
    }

    /** Keeps what comes while the socket is between two loops. */
    private static final class Luggage implements Listener {
        private final List<ByteBuf> unread = new ArrayList<>();

        Luggage(ByteBuf first) {
            unread.add(first);
        }

        @Override
        public void onBytes(ByteBuf bytes) {
            unread.add(bytes);
        }

        @Override
        public void onClosed(String reason, boolean connected) {}
    }
}
