package io.braid.internal.bench.hostile;

import io.braid.internal.protocol.runtime.Address;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;

/** A blocking connection. */
final class Line implements Closeable {
    private static final int PATIENCE_MILLIS = 120_000;

    private final Socket socket = new Socket();
    private final DataInputStream in;
    private int preambleBytes;

    Line(Dialect dialect) throws IOException {
        // A reset leaves no port in TIME_WAIT, of which there would soon be none left.
        socket.setSoLinger(true, 0);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.connect(onLoopback(dialect.address()), PATIENCE_MILLIS);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 2048));
        preambleBytes = dialect.preambleBytes();
    }

    static Line greeted(Dialect dialect) throws IOException {
        Line line = new Line(dialect);
        line.send(dialect.greeting());
        return line;
    }

    /** Settings can move a node's ports, and bad clients must never follow them to another machine. */
    static InetSocketAddress onLoopback(Address address) throws IOException {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        if (resolved.isUnresolved() || !resolved.getAddress().isLoopbackAddress()) {
            throw new IOException("Bad clients call only loopback, and not " + address + ".");
        }
        return resolved;
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** The next frame, without its length. */
    ByteBuffer answer() throws IOException {
        in.skipNBytes(preambleBytes);
        preambleBytes = 0;
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }

    /** Returns when the node has hung up on these bytes. */
    void endWith(byte[] bytes) throws IOException {
        try {
            send(bytes);
            in.transferTo(OutputStream.nullOutputStream());
        } catch (SocketException reset) {
            // That is a hang-up too. A time-out is none, and has another class.
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
