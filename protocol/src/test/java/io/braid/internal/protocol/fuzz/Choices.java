package io.braid.internal.protocol.fuzz;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads an input as a row of decisions. Zeros make the most ordinary ones, and follow the input's end. */
public final class Choices {
    private static final long[] EDGES = {
        -1,
        -2,
        -3,
        -4,
        0,
        1,
        2,
        3,
        Short.MAX_VALUE,
        Short.MIN_VALUE,
        1 << 20,
        1 << 30,
        Integer.MAX_VALUE - 1,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 32,
        1L << 44,
        1L << 62,
        Long.MAX_VALUE - 1,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private final byte[] bytes;
    private int next;

    public Choices(byte[] bytes) {
        this.bytes = bytes;
    }

    public boolean hasMore() {
        return next < bytes.length;
    }

    /** From one byte, or two for a bound above 256. */
    public int below(int bound) {
        return (bound > 256 ? nextByte() << Byte.SIZE | nextByte() : nextByte()) % bound;
    }

    public boolean flag() {
        return below(2) == 1;
    }

    /** True for one byte in eight. */
    public boolean rarely() {
        return below(8) == 7;
    }

    public <T> T of(List<T> options) {
        return options.get(below(options.size()));
    }

    /** Mostly one of the {@code usual}, and else a neighbour of the first, an extreme or anything. */
    public long number(List<Long> usual) {
        int choice = nextByte();
        if (choice < 160) {
            return usual.get(choice % usual.size());
        }
        if (choice < 176) {
            return usual.get(0) + choice - 168;
        }
        return choice < 248
                ? EDGES[choice % EDGES.length]
                : ByteBuffer.wrap(bytes(Long.BYTES)).getLong();
    }

    public long number(long usual) {
        return number(List.of(usual));
    }

    public byte[] bytes(int count) {
        byte[] taken = new byte[count];
        for (int i = 0; i < count; i++) {
            taken[i] = (byte) nextByte();
        }
        return taken;
    }

    public byte[] rest() {
        return bytes(bytes.length - next);
    }

    /** Overwrites up to three places of {@code target} with bytes or numbers. */
    public void garble(ByteBuf target) {
        for (int edits = below(4); edits > 0 && target.isReadable(Integer.BYTES); edits--) {
            int index = target.readerIndex() + below(target.readableBytes());
            if (flag() && index + Integer.BYTES <= target.writerIndex()) {
                target.setInt(index, (int) number(target.getInt(index)));
            } else {
                target.setByte(index, nextByte());
            }
        }
    }

    private int nextByte() {
        return hasMore() ? bytes[next++] & 0xFF : 0;
    }
}
