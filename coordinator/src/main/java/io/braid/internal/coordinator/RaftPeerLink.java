package io.braid.internal.coordinator;

import io.braid.internal.protocol.runtime.Address;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.ratis.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Calls one other voter on the caller's thread, and keeps a connection for the next call. Any thread may use it.
 *
 * <p>Connecting goes on in the background when Ratis gives a call up. On a busy machine a handshake can outlast an
 * election, and would otherwise begin anew with each.
 */
final class RaftPeerLink implements Closeable {
    private static final int CONNECT_TIMEOUT_MILLIS = 1000;
    private static final int REPLY_TIMEOUT_MILLIS = 10_000;

    private final Address address;
    private final RaftGuard guard;
    private final Executor background;
    private final AtomicReference<@Nullable CompletableFuture<RaftSocket>> idle = new AtomicReference<>();

    RaftPeerLink(Address address, RaftGuard guard, Executor background) {
        this.guard = guard;
        this.address = address;
        this.background = background;
    }

    /** To Ratis an {@link InterruptedIOException} means "stop", so a time-out, which is one, must not get out. */
    RaftSocket.Frame call(int kind, byte[] body) throws IOException {
        CompletableFuture<RaftSocket> kept = idle.getAndSet(null);
        try {
            return exchange(await(kept != null ? kept : connectInBackground()), kind, body);
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("A call to " + address + " was interrupted.");
            }
            if (kept != null && !(e instanceof SocketTimeoutException)) {
                // The peer may have closed the connection long ago, and Raft's requests are safe to repeat.
                return call(kind, body);
            }
            String message = "The voter at " + address + " cannot be reached: " + e;
            throw e instanceof ConnectException ? new ConnectException(message) : new IOException(message);
        }
    }

    @Override
    public void close() {
        keep(null);
    }

    private void keep(@Nullable CompletableFuture<RaftSocket> connection) {
        CompletableFuture<RaftSocket> replaced = idle.getAndSet(connection);
        if (replaced != null) {
            replaced.thenAccept(socket -> IOUtils.cleanup(null, socket));
        }
    }

    private RaftSocket await(CompletableFuture<RaftSocket> connection) throws IOException {
        try {
            return connection.get();
        } catch (ExecutionException e) {
            throw IOUtils.toIOException(e);
        } catch (InterruptedException e) {
            keep(connection);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private CompletableFuture<RaftSocket> connectInBackground() throws IOException {
        try {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            return connect();
                        } catch (IOException e) {
                            throw new CompletionException(e);
                        }
                    },
                    background);
        } catch (RejectedExecutionException e) {
            throw new IOException("This voter is stopping.", e);
        }
    }

    private RaftSocket connect() throws IOException {
        SocketChannel channel = SocketChannel.open();
        try {
            channel.socket().connect(new InetSocketAddress(address.host(), address.port()), CONNECT_TIMEOUT_MILLIS);
            return guard.call(channel, address, REPLY_TIMEOUT_MILLIS);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private RaftSocket.Frame exchange(RaftSocket socket, int kind, byte[] body) throws IOException {
        try {
            socket.write(kind, body);
            RaftSocket.Frame reply = socket.read();
            keep(CompletableFuture.completedFuture(socket));
            return reply;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
