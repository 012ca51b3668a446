package io.braid.internal.coordinator;

import io.braid.internal.protocol.runtime.Address;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.ratis.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Calls one other voter on the caller's thread, and keeps a connection for the next call. Any thread may use it. */
final class RaftPeerLink implements Closeable {
    private static final int CONNECT_TIMEOUT_MILLIS = 1000;
    private static final int REPLY_TIMEOUT_MILLIS = 10_000;

    private final Address address;
    private final RaftGuard guard;
    private final AtomicReference<@Nullable RaftSocket> idle = new AtomicReference<>();

    RaftPeerLink(Address address, RaftGuard guard) {
        this.guard = guard;
        this.address = address;
    }

    /** To Ratis an {@link InterruptedIOException} means "stop", so a time-out, which is one, must not get out. */
    RaftSocket.Frame call(int kind, byte[] body) throws IOException {
        RaftSocket kept = idle.getAndSet(null);
        try {
            return exchange(kept != null ? kept : connect(), kind, body);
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
        IOUtils.cleanup(null, idle.getAndSet(null));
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
            IOUtils.cleanup(null, idle.getAndSet(socket));
            return reply;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
