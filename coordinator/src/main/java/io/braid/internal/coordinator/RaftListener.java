package io.braid.internal.coordinator;

import io.braid.internal.protocol.runtime.Address;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.apache.ratis.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A voter's port. Each connection has a thread, since Ratis answers only once its disk has. */
final class RaftListener implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(RaftListener.class);
    private static final int MAX_CONNECTIONS = 64;

    /** Past this the oldest makes room, so silent callers cannot keep a voter out. */
    private static final int MAX_STRANGERS = 32;

    private static final int IDLE_TIMEOUT_MILLIS = 30_000;
    private static final long ACCEPT_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** An answer may be waiting for a disk that hangs. */
    private static final int LAST_ANSWERS_SECONDS = 2;

    private final ServerSocketChannel port;

    /** Each request holds a permit while it is being answered. */
    private final Semaphore answering = new Semaphore(MAX_CONNECTIONS);

    private final Set<SocketChannel> connections = ConcurrentHashMap.newKeySet();

    /** Those that have yet to send a request, the oldest first. */
    private final Queue<SocketChannel> strangers = new ConcurrentLinkedQueue<>();

    private final RaftGuard guard;
    private volatile @Nullable Thread acceptor;

    /** Opens the port. Callers wait there until {@link #start}. */
    RaftListener(Address address, RaftGuard guard) throws IOException {
        this.guard = guard;
        port = ServerSocketChannel.open();
        try {
            port.socket().bind(new InetSocketAddress(address.host(), address.port()));
        } catch (IOException e) {
            port.close();
            throw new IOException(
                    "The coordinator cannot listen on " + address + ": " + e.getMessage()
                            + ". Stop the process that uses it, or choose another Raft address.",
                    e);
        }
    }

    InetSocketAddress address() {
        return (InetSocketAddress) port.socket().getLocalSocketAddress();
    }

    void start(UnaryOperator<RaftSocket.Frame> handler) {
        acceptor = startThread("braid-raft-accept", () -> {
            while (port.isOpen()) {
                accept(handler);
            }
            connections.forEach(connection -> IOUtils.cleanup(LOG, connection));
        });
    }

    /** The port is free when this returns, which takes the end of the thread that waits on it. */
    @Override
    public void close() throws IOException {
        port.close();
        Thread accepting = acceptor;
        try {
            if (accepting != null) {
                accepting.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Closes, and lets the answers under way end. Ratis logs a stack trace for each request that meets it stopping. */
    void drain() throws IOException {
        close();
        try {
            if (!answering.tryAcquire(MAX_CONNECTIONS, LAST_ANSWERS_SECONDS, TimeUnit.SECONDS)) {
                LOG.debug("A request to the Raft port is still being answered.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void accept(UnaryOperator<RaftSocket.Frame> handler) {
        try {
            SocketChannel connection = port.accept();
            SocketChannel oldest = strangers.size() >= MAX_STRANGERS ? strangers.poll() : null;
            if (oldest != null) {
                connections.remove(oldest);
                oldest.close();
            }
            if (connections.size() >= MAX_CONNECTIONS) {
                connection.close();
            } else {
                connections.add(connection);
                strangers.add(connection);
                startThread("braid-raft-peer", () -> serve(connection, handler));
            }
        } catch (IOException e) {
            if (port.isOpen()) {
                LOG.warn("The Raft port cannot accept a connection: {}", e.toString());
                LockSupport.parkNanos(ACCEPT_RETRY_NANOS);
            }
        }
    }

    private void serve(SocketChannel connection, UnaryOperator<RaftSocket.Frame> handler) {
        try (connection) {
            RaftSocket socket = guard.answer(connection, IDLE_TIMEOUT_MILLIS);
            while (port.isOpen()) {
                RaftSocket.Frame request = socket.read();
                strangers.remove(connection);
                if (!answering.tryAcquire()) {
                    return;
                }
                try {
                    RaftSocket.Frame reply = handler.apply(request);
                    socket.write(reply.kind(), reply.body());
                } finally {
                    answering.release();
                }
            }
        } catch (IOException e) {
            LOG.debug("A connection to the Raft port has ended.", e);
        } finally {
            strangers.remove(connection);
            connections.remove(connection);
        }
    }

    private static Thread startThread(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
