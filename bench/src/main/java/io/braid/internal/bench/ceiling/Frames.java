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
 * The relay's wire format. A connection opens with one byte, its role. Frames follow, and each is answered with one
 * byte, but for a reader's. A frame is chunks, each a length, a CRC32C, and the bytes that this covers.
 */
public final class Frames {
    public static final int FRAME_BYTES = 128 << 10;
    static final byte ORIGINAL = 0;
    static final byte COPY = 1;
    static final byte READER = 2;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    private Frames() {}

    /** {@code chunkBytes} divides the frame. */
    static ByteBuffer random(int chunkBytes) {
        byte[] bytes = new byte[FRAME_BYTES];
        new SplittableRandom(0).nextBytes(bytes);
        ByteBuffer frame = ByteBuffer.allocateDirect(FRAME_BYTES).put(bytes);
        for (int chunk = 0; chunk < FRAME_BYTES; chunk += chunkBytes) {
            frame.putInt(chunk, chunkBytes).putInt(chunk + Integer.BYTES, checksum(frame, chunk, new CRC32C()));
        }
        return frame;
    }

    static int length(ByteBuffer frame, int chunk) throws IOException {
        int length = frame.getInt(chunk);
        if (length < HEADER_BYTES || length > FRAME_BYTES - chunk) {
            throw new IOException("A chunk does not fit its frame.");
        }
        return length;
    }

    static void verify(ByteBuffer frame, int chunk, CRC32C checksum) throws IOException {
        if (frame.getInt(chunk + Integer.BYTES) != checksum(frame, chunk, checksum)) {
            throw new IOException("A chunk arrived damaged.");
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

    private static int checksum(ByteBuffer frame, int chunk, CRC32C checksum) {
        checksum.reset();
        checksum.update(frame.limit(chunk + frame.getInt(chunk)).position(chunk + HEADER_BYTES));
        frame.clear();
        return (int) checksum.getValue();
    }
}
