package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.OncePerTurn;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A socket on a Netty channel. */
final class NettySocket extends ChannelInboundHandlerAdapter implements Socket {
    /** A peer that takes nothing for this long is dropped, so that what waits for it does not hold memory for ever. */
    private static final int MAX_UNSENT_MILLIS = 60_000;

    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(2 << 20, 4 << 20);

    private final NettyLoop loop;
    private final Channel channel;
    private final OncePerTurn flush;
    private final List<ByteBuf> early = new ArrayList<>();
    private @Nullable Listener listener;
    private boolean connected;
    private boolean reading = true;

    NettySocket(NettyLoop loop, Channel channel) {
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
                .setRecvByteBufAllocator(new ReadBuffers(() -> listener == null ? null : listener.room()));
        channel.pipeline().addLast(this);
    }

    @Override
    public void write(ByteBuf bytes) {
        if (listener == null) {
            bytes.release();
        } else if (connected) {
            channel.write(bytes, channel.voidPromise());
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
    public void setReading(boolean wanted) {
        if (reading != wanted) {
            reading = wanted;
            channel.config().setAutoRead(wanted);
        }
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
        ByteBuf bytes = (ByteBuf) message;
        if (listener == null) {
            bytes.release();
        } else {
            listener.onBytes(bytes);
        }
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
        if (!(cause instanceof IOException)) {
            loop.fault(cause);
        }
        lost(NettyNetwork.describe(cause));
    }

    void lost(String reason) {
        loop.execute(() -> {
            Listener last = listener;
            close();
            if (last != null) {
                last.onClosed(reason, connected);
            }
        });
    }

    @Override
    public String toString() {
        return channel.remoteAddress() instanceof InetSocketAddress peer
                ? new Address(peer.getHostString(), peer.getPort()).toString()
                : "an unknown address";
    }
}
