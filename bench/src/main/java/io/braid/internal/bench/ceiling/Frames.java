package io.braid.internal.bench.ceiling;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/**
 * The relay's wire format. A connection opens with one byte, {@link #ORIGINAL} or {@link #COPY}. Frames follow, each a
 * CRC32C and the bytes that it covers, and each is answered with one byte.
 */
final class Frames {
    static final int FRAME_BYTES = 128 << 10;
    static final byte ORIGINAL = 0;
    static final byte COPY = 1;

    private Frames() {}

    static ByteBuffer random() {
        byte[] bytes = new byte[FRAME_BYTES];
        new SplittableRandom(0).nextBytes(bytes);
        ByteBuffer frame = ByteBuffer.allocateDirect(FRAME_BYTES).put(bytes);
        return frame.putInt(0, checksum(frame));
    }

    static void verify(ByteBuffer frame) throws IOException {
        if (frame.getInt(0) != checksum(frame)) {
            throw new IOException("A frame arrived damaged.");
        }
    }

    static SocketChannel connect(int port, byte role) throws IOException {
        SocketChannel socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        write(socket, ByteBuffer.wrap(new byte[] {role}));
        return socket;
    }

    /** Fills the whole buffer, or returns false at the end of the stream. */
    static boolean read(ReadableByteChannel channel, ByteBuffer buffer) throws IOException {
        buffer.clear();
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                return false;
            }
        }
        return true;
    }

    /** Writes the whole buffer, whatever its position and limit. */
    static void write(WritableByteChannel channel, ByteBuffer buffer) throws IOException {
        buffer.clear();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
    }

    private static int checksum(ByteBuffer frame) {
        CRC32C checksum = new CRC32C();
        checksum.update(frame.clear().position(Integer.BYTES));
        return (int) checksum.getValue();
    }
}
