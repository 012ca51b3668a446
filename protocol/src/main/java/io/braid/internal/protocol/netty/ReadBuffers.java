package io.braid.internal.protocol.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where one socket reads to: the room that its listener offers, or else a buffer sized after the recent reads. */
final class ReadBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int LEAST_BYTES = 2 << 10;
    private static final int READS_PER_TURN = 4;

    /** So much of a larger frame is copied, before its length is known and the rest has its place. */
    private static final int MOST_BYTES = 64 << 10;

    private final Supplier<@Nullable ByteBuf> rooms;

    ReadBuffers(Supplier<@Nullable ByteBuf> rooms) {
        super(READS_PER_TURN);
        this.rooms = rooms;
    }

    @Override
    public ExtendedHandle newHandle() {
        return new MaxMessageHandle() {
            private int guess = LEAST_BYTES;

            @Override
            public ByteBuf allocate(ByteBufAllocator allocator) {
                ByteBuf room = rooms.get();
                return room != null ? room : super.allocate(allocator);
            }

            @Override
            public int guess() {
                return guess;
            }

            @Override
            public void readComplete() {
                int ample = 4 * Integer.highestOneBit(Math.min(totalBytesRead(), MOST_BYTES));
                guess = Math.min(MOST_BYTES, Math.max(LEAST_BYTES, Math.max(ample, guess / 2)));
            }
        };
    }
}
