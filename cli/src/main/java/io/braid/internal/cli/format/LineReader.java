package io.braid.internal.cli.format;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits bytes into lines that end in LF or CRLF, with no allocation per line. It never waits for more input than the
 * line needs, and never holds much more than the longest line allowed.
 */
public final class LineReader {
    private static final int INITIAL_BUFFER_BYTES = 256 << 10;
    private static final int CRLF_BYTES = 2;
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final InputStream in;
    private final int maxLineBytes;
    private byte[] buffer;
    private ByteBuffer view;
    private int start;
    private int end;
    private boolean ended;
    private boolean cut;
    private long number;

    public LineReader(InputStream in, int maxLineBytes) {
        this.in = in;
        this.maxLineBytes = maxLineBytes;
        buffer = new byte[INITIAL_BUFFER_BYTES];
        view = ByteBuffer.wrap(buffer);
    }

    /**
     * Returns the next line without its ending, or null at the end of the input. The buffer has an array, and is the
     * caller's to move about in until the next call.
     */
    public @Nullable ByteBuffer next() throws IOException {
        if (!cut) {
            number++;
        }
        int searched = 0;
        while (true) {
            int newline = findNewline(start + searched);
            if (newline >= 0) {
                return take(newline > start && buffer[newline - 1] == '\r' ? newline - 1 : newline, newline + 1);
            }
            searched = end - start;
            if (ended || searched >= maxLineBytes + CRLF_BYTES) {
                return searched == 0 ? null : take(end, end);
            }
            fill();
        }
    }

    /** Whether the line is over the limit. Then only its first bytes were returned, and the next call has more. */
    public boolean isCut() {
        return cut;
    }

    /** The number of the line last returned, or being read when the input failed. The first is 1. */
    public long number() {
        return number;
    }

    private ByteBuffer take(int lineEnd, int nextStart) {
        cut = lineEnd - start > maxLineBytes;
        view.limit(cut ? start + maxLineBytes : lineEnd).position(start);
        start = cut ? view.limit() : nextStart;
        return view;
    }

    /** Looks at eight bytes at a time: after the XOR a newline is a zero byte, and the lowest one borrows first. */
    private int findNewline(int from) {
        int next = from;
        for (; next + Long.BYTES <= end; next += Long.BYTES) {
            long word = (long) LONGS.get(buffer, next) ^ (EACH_BYTE * '\n');
            long zeros = (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
            if (zeros != 0) {
                return next + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        for (; next < end; next++) {
            if (buffer[next] == '\n') {
                return next;
            }
        }
        return -1;
    }

    private void fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
        } else if (end == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * buffer.length, maxLineBytes + CRLF_BYTES));
            view = ByteBuffer.wrap(buffer);
        }
        int count = in.read(buffer, end, Math.min(buffer.length - end, INITIAL_BUFFER_BYTES));
        ended = count < 0;
        end += Math.max(0, count);
    }
}
