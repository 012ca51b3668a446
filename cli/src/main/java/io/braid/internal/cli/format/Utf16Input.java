package io.braid.internal.cli.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/**
 * Gives UTF-16 with a byte-order mark as UTF-8. Unlike a {@link Reader}, it gives all the text before a fault first, so
 * that the fault is reported at its line.
 */
final class Utf16Input extends InputStream {
    private static final int BUFFER_BYTES = 64 << 10;

    private final InputStream in;
    private final CharsetDecoder decoder = StandardCharsets.UTF_16.newDecoder();
    private final ByteBuffer undecoded = ByteBuffer.allocate(BUFFER_BYTES);
    private final CharBuffer decoded = CharBuffer.allocate(BUFFER_BYTES / Character.BYTES);
    private ByteBuffer converted = ByteBuffer.allocate(0);
    private boolean ended;
    private boolean malformed;

    Utf16Input(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        return convert() ? Byte.toUnsignedInt(converted.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!convert()) {
            return -1;
        }
        int count = Math.min(length, converted.remaining());
        converted.get(bytes, offset, count);
        return count;
    }

    private boolean convert() throws IOException {
        while (!converted.hasRemaining()) {
            if (malformed) {
                throw new IOException(
                        "it is not valid UTF-16, though it starts with that byte-order mark. Save it as UTF-8");
            }
            if (ended) {
                return false;
            }
            int count = in.read(undecoded.array(), undecoded.position(), undecoded.remaining());
            ended = count < 0;
            undecoded.position(undecoded.position() + Math.max(0, count)).flip();
            malformed = decoder.decode(undecoded, decoded.clear(), ended).isError();
            undecoded.compact();
            converted = StandardCharsets.UTF_8.encode(decoded.flip());
        }
        return true;
    }
}
