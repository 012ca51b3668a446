package io.braid.internal.broker.core;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;

/** Collects ranges of other buffers to leave as one payload. The ranges must stay untouched until it is built. */
public final class Gather {
    /** Below this, copying a range costs less than giving it a buffer and an I/O vector of its own. */
    private static final int BY_REFERENCE_BYTES = 16 << 10;

    private final ByteBufAllocator allocator;
    private final List<ByteBuf> buffers = new ArrayList<>();
    private final IntArrayList starts = new IntArrayList();
    private final IntArrayList lengths = new IntArrayList();
    private int bytes;

    public Gather(ByteBufAllocator allocator) {
        this.allocator = allocator;
    }

    public int bytes() {
        return bytes;
    }

    @SuppressWarnings("ReferenceEquality") // Ranges join only within the very same buffer.
    public void add(ByteBuf buffer, int index, int length) {
        int last = buffers.size() - 1;
        if (last >= 0 && buffers.get(last) == buffer && starts.getInt(last) + lengths.getInt(last) == index) {
            lengths.setInt(last, lengths.getInt(last) + length);
        } else if (length > 0) {
            buffers.add(buffer);
            starts.addInt(index);
            lengths.addInt(length);
        }
        bytes += length;
    }

    /** Builds a payload that shares nothing with the ranges, and starts over. */
    public ByteBuf copy() {
        return finish(copy(0, buffers.size()));
    }

    /** Builds a payload that retains the large ranges in place and copies the small ones, and starts over. */
    public ByteBuf share() {
        List<ByteBuf> parts = new ArrayList<>();
        int smallFrom = 0;
        for (int i = 0; i <= buffers.size(); i++) {
            boolean large = i < buffers.size() && lengths.getInt(i) >= BY_REFERENCE_BYTES;
            if ((large || i == buffers.size()) && smallFrom < i) {
                parts.add(copy(smallFrom, i));
            }
            if (large) {
                parts.add(buffers.get(i).retainedSlice(starts.getInt(i), lengths.getInt(i)));
                smallFrom = i + 1;
            }
        }
        return finish(
                switch (parts.size()) {
                    case 0 -> Unpooled.EMPTY_BUFFER;
                    case 1 -> parts.get(0);
                    default -> allocator.compositeDirectBuffer(parts.size()).addComponents(true, parts);
                });
    }

    private ByteBuf copy(int from, int to) {
        int total = 0;
        for (int i = from; i < to; i++) {
            total += lengths.getInt(i);
        }
        ByteBuf out = total == 0 ? Unpooled.EMPTY_BUFFER : allocator.directBuffer(total, total);
        for (int i = from; i < to; i++) {
            out.writeBytes(buffers.get(i), starts.getInt(i), lengths.getInt(i));
        }
        return out;
    }

    private ByteBuf finish(ByteBuf payload) {
        buffers.clear();
        starts.clear();
        lengths.clear();
        bytes = 0;
        return payload;
    }
}
