package io.braid.internal.cli.terminal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;

/** Buffered standard output for one thread. Unlike {@link System#out}, it never hides a failed write. */
public final class Output extends OutputStream {
    private final OutputStream sink;
    private final BooleanSupplier readerGone;
    private final byte[] buffer = new byte[256 << 10];
    private int length;

    /** Whoever read the output has gone, as {@code head} does. The command ends quietly. */
    public static final class ClosedException extends RuntimeException {}

    public Output(OutputStream sink, BooleanSupplier readerGone) {
        this.sink = sink;
        this.readerGone = readerGone;
    }

    /** Writes a line and flushes it. */
    public void println(String line) {
        write(ByteBuffer.wrap((line + "\n").getBytes(StandardCharsets.UTF_8)));
        flush();
    }

    @Override
    public void write(int value) {
        if (length == buffer.length) {
            flush();
        }
        buffer[length++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
        write(ByteBuffer.wrap(bytes, offset, count));
    }

    /** Leaves the position of {@code bytes} where it is. */
    public void write(ByteBuffer bytes) {
        for (int next = bytes.position(); next < bytes.limit(); ) {
            if (length == buffer.length) {
                flush();
            }
            int count = Math.min(bytes.limit() - next, buffer.length - length);
            bytes.get(next, buffer, length, count);
            length += count;
            next += count;
        }
    }

    @Override
    public void flush() {
        try {
            sink.write(buffer, 0, length);
        } catch (IOException e) {
            throw ClosedPipe.caused(e) ? new ClosedException() : CommandException.of("write the output", e);
        } finally {
            length = 0;
        }
    }

    /** Lets a command that has nothing to write learn that nobody would read it. */
    public void checkOpen() {
        if (readerGone.getAsBoolean()) {
            throw new ClosedException();
        }
    }
}
