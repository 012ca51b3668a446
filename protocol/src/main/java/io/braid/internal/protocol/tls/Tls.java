package io.braid.internal.protocol.tls;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.runtime.Address;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One process's TLS, as a caller and, if it has a certificate, as a server. Any thread may use it. */
public final class Tls {
    private static final System.Logger LOG = System.getLogger(Tls.class.getName());
    private static final int HANDSHAKE_RECORD = 0x16;

    /** A handshake's arithmetic takes milliseconds, which a loop cannot spare. Each has one task waiting at most. */
    private static final ThreadPoolExecutor HANDSHAKES = handshakers();

    private static final ScheduledThreadPoolExecutor RELOADER = reloader();

    private record Contexts(SslContext client, @Nullable SslContext server) {}

    private final TlsFiles files;
    private final boolean wantsCertificates;
    private volatile Contexts contexts;
    private byte[][] contents;
    private String lastFault = "";

    /**
     * Throws an {@link IllegalArgumentException} whose message is fit for users.
     *
     * @param wantsCertificates whether a caller must show a certificate
     */
    public Tls(TlsFiles files, boolean wantsCertificates) {
        this.files = files;
        this.wantsCertificates = wantsCertificates;
        this.contents = files.read();
        this.contexts = build(files, contents);
    }

    /** Whether a connection that begins with this byte begins with TLS. */
    public static boolean isHandshake(int firstByte) {
        return firstByte == HANDSHAKE_RECORD;
    }

    /** Takes up files that have changed, for the connections from now on. Unusable ones change nothing. It blocks. */
    synchronized void reload() {
        try {
            byte[][] read = files.read();
            if (!Arrays.deepEquals(read, contents)) {
                contexts = build(files, read);
                contents = read;
                LOG.log(System.Logger.Level.INFO, "The TLS files have changed, and are in use from now on.");
            }
            lastFault = "";
        } catch (IllegalArgumentException e) {
            String fault = String.valueOf(e.getMessage());
            if (!fault.equals(lastFault)) {
                LOG.log(System.Logger.Level.WARNING, "TLS goes on with its former files. {0}", fault);
            }
            lastFault = fault;
        }
    }

    /** Reloads now and then, until the returned task is run. */
    public Runnable keepFresh() {
        ScheduledFuture<?> reloading = RELOADER.scheduleWithFixedDelay(this::reload, 1, 1, TimeUnit.SECONDS);
        return () -> reloading.cancel(false);
    }

    /** For a node. Started later by a pinned core, a thread for handshakes would inherit its CPU. */
    public static void keepHandshakeThreads() {
        HANDSHAKES.allowCoreThreadTimeOut(false);
        HANDSHAKES.prestartAllCoreThreads();
    }

    /** The first handler of an accepted channel. It puts TLS in its own place if the caller begins with that. */
    public ChannelHandler acceptor(boolean mayWantCertificate) {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                ByteBuf bytes = (ByteBuf) message;
                if (isHandshake(bytes.getByte(bytes.readerIndex()))) {
                    SSLEngine engine = requireNonNull(contexts.server).newEngine(context.alloc());
                    engine.setNeedClientAuth(mayWantCertificate && wantsCertificates);
                    context.pipeline().addAfter(context.name(), null, handlerOf(engine));
                }
                context.fireChannelRead(bytes);
                context.pipeline().remove(this);
            }
        };
    }

    /** For a caller that has a thread to itself. The handshake comes with the first use. */
    public java.net.Socket call(java.net.Socket plain, Address address) throws IOException {
        SSLSocket socket =
                (SSLSocket) factoryOf(contexts.client).createSocket(plain, address.host(), address.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    /** The other end of {@link #call}. */
    public java.net.Socket answer(java.net.Socket plain) throws IOException {
        SSLSocket socket =
                (SSLSocket) factoryOf(requireNonNull(contexts.server)).createSocket(plain, null, true);
        socket.setNeedClientAuth(wantsCertificates);
        return socket;
    }

    public SslHandler caller(ByteBufAllocator allocator, Address address) {
        return handlerOf(contexts.client.newEngine(allocator, address.host(), address.port()));
    }

    /** Whoever owns the channel limits the time until it is of use. */
    private static SslHandler handlerOf(SSLEngine engine) {
        SslHandler handler = new SslHandler(engine, HANDSHAKES) {
            /**
             * Closes at once, as a plain socket does. Netty would wait for its goodbye to be sent, which never happens
             * in mid-handshake or to a peer that does not read, and then log a warning.
             */
            @Override
            public void close(ChannelHandlerContext context, ChannelPromise promise) throws Exception {
                super.close(context, promise);
                context.close();
            }
        };
        handler.setHandshakeTimeoutMillis(0);
        handler.setCloseNotifyFlushTimeoutMillis(0);
        return handler;
    }

    private static SSLSocketFactory factoryOf(SslContext context) {
        return ((JdkSslContext) context).context().getSocketFactory();
    }

    private static Contexts build(TlsFiles files, byte[][] contents) {
        try {
            return new Contexts(
                    files.builder(contents, false)
                            .endpointIdentificationAlgorithm("HTTPS")
                            .build(),
                    files.certificate() == null
                            ? null
                            : files.builder(contents, true)
                                    .sessionCacheSize(1000)
                                    .build());
        } catch (SSLException e) {
            throw new IllegalArgumentException("TLS cannot be set up with these files: " + e.getMessage() + ".", e);
        }
    }

    private static ScheduledThreadPoolExecutor reloader() {
        ScheduledThreadPoolExecutor thread =
                new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("braid-tls-files", true));
        thread.setKeepAliveTime(10, TimeUnit.SECONDS);
        thread.allowCoreThreadTimeOut(true);
        return thread;
    }

    private static ThreadPoolExecutor handshakers() {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("braid-tls", true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
