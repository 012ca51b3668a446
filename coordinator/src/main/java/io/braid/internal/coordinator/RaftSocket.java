package io.braid.internal.coordinator;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;

/**
 * A connection between voters, with one request at a time. Each frame is an int32 mark with the version in its low
 * byte, an int8 kind, an int32 length, and a body.
 */
final class RaftSocket implements Closeable {
    private static final int MARK = 0x42524601;
    private static final int MAX_BODY_BYTES = 2 * Consensus.MAX_ENTRY_BYTES;

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    record Frame(int kind, byte[] body) {}

    /**
     * A channel, unlike a plain socket, ends its wait when Ratis interrupts the thread. {@code layered} is its socket,
     * or TLS over that.
     */
    RaftSocket(SocketChannel channel, Socket layered, int timeoutMillis) throws IOException {
        socket = channel.socket();
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(timeoutMillis);
        in = new DataInputStream(new BufferedInputStream(layered.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(layered.getOutputStream()));
    }

    void write(int kind, byte[] body) throws IOException {
        out.writeInt(MARK);
        out.writeByte(kind);
        out.writeInt(body.length);
        out.write(body);
        out.flush();
    }

    Frame read() throws IOException {
        return read(MAX_BODY_BYTES);
    }

    Frame read(int maxBytes) throws IOException {
        if (in.readInt() != MARK) {
            throw new IOException(socket.getRemoteSocketAddress() + " does not speak this version of Braid's Raft.");
        }
        int kind = in.readByte();
        int length = in.readInt();
        if (length < 0 || length > maxBytes) {
            throw new IOException(socket.getRemoteSocketAddress() + " sent a frame of " + length + " bytes.");
        }
        byte[] body = in.readNBytes(length);
        if (body.length < length) {
            throw new EOFException("A frame is cut off.");
        }
        return new Frame(kind, body);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
