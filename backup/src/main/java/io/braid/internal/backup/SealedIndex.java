package io.braid.internal.backup;

import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.ListRows;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The index of a sealed replica. Each search reads the {@link IndexPages} that it needs from the file, so the operating
 * system's cache is the only one, and the heap holds no row unless the pages were rebuilt after damage.
 */
final class SealedIndex implements ReplicaIndex {
    private final int length;
    private final int rows;
    private final byte @Nullable [] rebuilt;

    private SealedIndex(int length, int rows, byte @Nullable [] rebuilt) {
        this.length = length;
        this.rows = rows;
        this.rebuilt = rebuilt;
    }

    /** @param length of the entries, which the pages follow */
    static SealedIndex onDisk(int length, int rows) {
        return new SealedIndex(length, rows, null);
    }

    static SealedIndex inMemory(OpenIndex scanned, int length) {
        OpenIndex.Order order = scanned.order(length);
        return new SealedIndex(length, order.size(), IndexPages.encode(order).array());
    }

    int heapBytes() {
        return rebuilt == null ? 0 : rebuilt.length;
    }

    @Override
    public void select(LaneSelection selection, DiskFile file, ByteBufAllocator allocator) throws IOException {
        long laneId = selection.laneId();
        try (IndexPages pages = pages(file, allocator)) {
            int first = pages.search((page, row) -> Rows.laneId(page, row) < laneId);
            int wanted = pages.search((page, row) ->
                    Rows.laneId(page, row) == laneId ? skips(selection, page, row) : Rows.laneId(page, row) < laneId);
            selection.skip(wanted - first);
            for (int rank = wanted; rank < rows; rank++) {
                ByteBuf page = pages.pageOf(rank);
                int row = IndexPages.rowOf(rank);
                if (Rows.laneId(page, row) != laneId
                        || !selection.take(Rows.position(page, row), Rows.length(page, row))) {
                    return;
                }
            }
        }
    }

    @Override
    public boolean list(ListRows request, DiskFile file, ByteBuf out) throws IOException {
        // A lower limit, from a broker that asked while the segment was open, leaves rows out, so they must be counted.
        int first = request.limit() < length ? 0 : request.from();
        int listed = first - request.from();
        try (IndexPages pages = pages(file, out.alloc())) {
            for (int rank = first; rank < rows; rank++) {
                ByteBuf page = pages.pageOf(rank);
                int row = IndexPages.rowOf(rank);
                if (end(page, row) <= request.limit()) {
                    if (listed == ListRows.PAGE_ROWS) {
                        return true;
                    }
                    if (listed++ >= 0) {
                        out.writeBytes(page, row, Rows.BYTES);
                    }
                }
            }
        }
        return false;
    }

    private IndexPages pages(DiskFile file, ByteBufAllocator allocator) {
        byte[] bytes = rebuilt;
        return new IndexPages(
                rows,
                length,
                bytes == null
                        ? (offset, count, out) ->
                                Ranges.read(file, (long) FileHeader.BYTES + length + offset, count, out)
                        : (offset, count, out) -> out.writeBytes(bytes, offset, count),
                allocator);
    }

    private static boolean skips(LaneSelection selection, ByteBuf page, int row) {
        return selection.skips(
                Rows.nextOffset(page, row), Rows.highestTimestamp(page, row), Rows.group(page, row), end(page, row));
    }

    private static int end(ByteBuf page, int row) {
        return Rows.position(page, row) + Rows.length(page, row);
    }
}
