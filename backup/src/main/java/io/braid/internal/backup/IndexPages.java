package io.braid.internal.backup;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One reader's way through the pages of a sealed index. They form a tree whose shape follows from the number of rows.
 * Level 0 has all {@link Rows}, by lane and then by position. Each level above has the first row of each page of the
 * one below, up to a level of one page. The levels lie one after the other from 0 up, and each page is a section. It
 * holds the page of each level that it read last, until it is closed.
 */
final class IndexPages implements AutoCloseable {
    static final int PAGE_ROWS = 92;
    static final int PAGE_BYTES = Sections.HEADER_BYTES + PAGE_ROWS * Rows.BYTES;

    private static final int TAG = 2;

    /** Appends the index's bytes from {@code offset} on, or fewer where they end. */
    interface Source {
        void read(int offset, int length, ByteBuf out) throws IOException;
    }

    /** Holds for the rows up to some rank, and for none after it. */
    interface Before {
        boolean test(ByteBuf page, int row);
    }

    private final int length;
    private final Source source;
    private final Level[] levels;
    private final ByteBuf buffer;

    /** @param length of the entries that the rows describe */
    IndexPages(int rows, int length, Source source, ByteBufAllocator allocator) {
        this.length = length;
        this.source = source;
        List<Level> found = new ArrayList<>();
        for (int count = rows, offset = 0; count > 0; offset += levelBytes(count), count = rowsAbove(count)) {
            found.add(new Level(count, offset));
        }
        this.levels = found.toArray(Level[]::new);
        this.buffer = allocator.ioBuffer(levels.length * PAGE_BYTES);
    }

    /** What an index of so many rows takes. */
    static int bytes(int rows) {
        return rows == 0 ? 0 : levelBytes(rows) + bytes(rowsAbove(rows));
    }

    /** On the heap. */
    static ByteBuf encode(OpenIndex.Order order) {
        ByteBuf out = Unpooled.wrappedBuffer(new byte[bytes(order.size())]).clear();
        ByteBuf page = Unpooled.wrappedBuffer(new byte[PAGE_BYTES]).clear();
        for (int count = order.size(), step = 1; count > 0; count = rowsAbove(count), step *= PAGE_ROWS) {
            for (int row = 0; row < count; row++) {
                order.write(row * step, page);
                if (row == count - 1 || (row + 1) % PAGE_ROWS == 0) {
                    Sections.write(out, TAG, true, page);
                    page.clear();
                }
            }
        }
        return out;
    }

    /** Where the row of that rank lies in its {@link #pageOf page}. */
    static int rowOf(int rank) {
        return rank % PAGE_ROWS * Rows.BYTES;
    }

    /** Valid until the next call. */
    ByteBuf pageOf(int rank) throws IOException {
        return page(0, rank / PAGE_ROWS);
    }

    /** How many rows come {@code before}. It reads one page of each level at most. */
    int search(Before before) throws IOException {
        int rank = 0;
        for (int level = levels.length - 1; level >= 0; level--) {
            ByteBuf page = page(level, rank);
            int low = 0;
            int high = page.readableBytes() / Rows.BYTES;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (before.test(page, middle * Rows.BYTES)) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            rank = rank * PAGE_ROWS + (level == 0 ? low : Math.max(0, low - 1));
        }
        return rank;
    }

    @Override
    public void close() {
        buffer.release();
    }

    private ByteBuf page(int height, int number) throws IOException {
        Level level = levels[height];
        if (level.heldNumber != number) {
            int bodyBytes = Math.min(PAGE_ROWS, level.rows - number * PAGE_ROWS) * Rows.BYTES;
            ByteBuf bytes = buffer.slice(height * PAGE_BYTES, PAGE_BYTES).clear();
            source.read(level.offset + number * PAGE_BYTES, Sections.HEADER_BYTES + bodyBytes, bytes);
            level.held = Sections.only(Sections.readAll(bytes), TAG);
            if (level.held.readableBytes() != bodyBytes) {
                throw new MalformedException("a page has the wrong length");
            }
            checkRows(level.held);
            level.heldNumber = number;
        }
        return level.held;
    }

    /** Buffers are sized by what the rows say, here and at a broker, and a checksum does not show that it is true. */
    private void checkRows(ByteBuf page) {
        long lastLaneId = Long.MIN_VALUE;
        int lastEnd = 0;
        for (int row = 0; row < page.writerIndex(); row += Rows.BYTES) {
            long laneId = Rows.laneId(page, row);
            int position = Rows.position(page, row);
            int bytes = Rows.length(page, row);
            if (laneId < lastLaneId
                    || position < (laneId == lastLaneId ? lastEnd : 0)
                    || bytes < Entry.HEADER_BYTES
                    || bytes > Math.min(Entry.MAX_BYTES, length - position)) {
                throw new MalformedException("a page has a row that is out of order or outside the entries");
            }
            lastLaneId = laneId;
            lastEnd = position + bytes;
        }
    }

    private static int pages(int rows) {
        return (rows + PAGE_ROWS - 1) / PAGE_ROWS;
    }

    private static int rowsAbove(int rows) {
        return rows > PAGE_ROWS ? pages(rows) : 0;
    }

    private static int levelBytes(int rows) {
        return pages(rows) * Sections.HEADER_BYTES + rows * Rows.BYTES;
    }

    private static final class Level {
        private final int rows;
        private final int offset;
        private int heldNumber = -1;
        private ByteBuf held = Unpooled.EMPTY_BUFFER;

        Level(int rows, int offset) {
            this.rows = rows;
            this.offset = offset;
        }
    }
}
