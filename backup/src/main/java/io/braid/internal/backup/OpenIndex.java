package io.braid.internal.backup;

import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ListRows;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The index of a replica that may still grow: a row for each entry, and through the rows a chain for each lane. The
 * writer takes its lock once per request. Readers take it only to learn how many rows there are, and then work without:
 * a row never moves, and changes only by gaining a link to a later one.
 */
final class OpenIndex implements ReplicaIndex {
    /** Four times what a broker puts in a segment. */
    static final int MAX_ENTRIES = 1 << 20;

    private static final int BLOCK_SHIFT = 6;
    private static final int BLOCK_ROWS = 1 << BLOCK_SHIFT;
    private static final int NONE = -1;

    // A row's longs. The last two each hold a pair of ints.
    private static final int LANE_ID = 0;
    private static final int NEXT_OFFSET = 1;
    private static final int HIGHEST_TIMESTAMP = 2;
    private static final int BROKER_TIME = 3;
    private static final int CHECKSUM_AND_GROUP = 4;
    private static final int END_AND_NEXT_IN_LANE = 5;
    private static final int ROW_LONGS = 6;

    /** For each lane its first row in the high half, and its last in the low. */
    private final Long2LongHashMap chains = new Long2LongHashMap(NONE);

    private volatile long[][] blocks = new long[1][];
    private int rows;

    /** Kept from one page of a listing to the next. */
    private volatile @Nullable Order listing;

    synchronized int entries() {
        return rows;
    }

    int length() {
        return position(entries());
    }

    /** Adds the entries from {@code first} on. */
    synchronized void append(Entries entries, int first) {
        int end = position(rows);
        for (int entry = first; entry < entries.count(); entry++) {
            int row = rows++;
            long[] block = blockFor(row);
            int at = indexOf(row);
            end += entries.length(entry);
            long laneId = entries.laneId(entry);
            block[at + LANE_ID] = laneId;
            block[at + NEXT_OFFSET] = entries.nextOffset(entry);
            block[at + HIGHEST_TIMESTAMP] = entries.highestTimestamp(entry);
            block[at + BROKER_TIME] = entries.brokerTimeMillis(entry);
            block[at + CHECKSUM_AND_GROUP] = pair(entries.checksum(entry), entries.group(entry));
            block[at + END_AND_NEXT_IN_LANE] = pair(end, NONE);
            if (laneId != Entries.NO_LANE) {
                link(laneId, row);
            }
        }
    }

    /** How many entries lie before {@code position}, or a negative number when no entry starts or ends there. */
    int entriesBefore(int position) {
        int count = entriesWithin(position);
        return position(count) == position ? count : -1;
    }

    /** How many of {@code entries}, put at {@code position}, are here already; or -1 when others are in their place. */
    int overlap(Entries entries, int position) {
        int first = entriesBefore(position);
        if (first < 0) {
            return -1;
        }
        int shared = Math.min(entries.count(), entries() - first);
        for (int entry = 0; entry < shared; entry++) {
            if (checksum(first + entry) != entries.checksum(entry) || length(first + entry) != entries.length(entry)) {
                return -1;
            }
        }
        return shared;
    }

    @Override
    public void select(LaneSelection selection, DiskFile file, ByteBufAllocator allocator) {
        int row;
        int count;
        synchronized (this) {
            row = selection.laneId() == Entries.NO_LANE ? NONE : high(chains.get(selection.laneId()));
            count = rows;
        }
        while (row != NONE
                && selection.skips(get(row, NEXT_OFFSET), get(row, HIGHEST_TIMESTAMP), group(row), position(row + 1))) {
            selection.skip(1);
            row = nextInLane(row, count);
        }
        while (row != NONE && selection.take(position(row), length(row))) {
            row = nextInLane(row, count);
        }
    }

    @Override
    public boolean list(ListRows request, DiskFile file, ByteBuf out) {
        Order order = listing;
        if (order == null || order.entries != entriesWithin(request.limit())) {
            order = order(request.limit());
        }
        int end = (int) Math.min(order.size(), (long) request.from() + ListRows.PAGE_ROWS);
        for (int rank = request.from(); rank < end; rank++) {
            order.write(rank, out);
        }
        boolean more = end < order.size();
        listing = more ? order : null;
        return more;
    }

    /** Of the entries that end by {@code limit}. */
    Order order(int limit) {
        int count = entriesWithin(limit);
        // A counting sort. It reads the rows in order, where following each lane's chain would miss the cache at each.
        int[] laneOfRow = new int[count];
        Arrays.fill(laneOfRow, NONE);
        LongArrayList laneIds = new LongArrayList();
        for (int row = 0; row < count; row++) {
            if (laneOfRow[row] == NONE && get(row, LANE_ID) != Entries.NO_LANE) {
                laneOfRow[row] = laneIds.size();
                laneIds.addLong(get(row, LANE_ID));
            }
            int next = nextInLane(row, count);
            if (next != NONE) {
                laneOfRow[next] = laneOfRow[row];
            }
        }
        return new Order(count, sortByLane(laneOfRow, laneIds.toLongArray()));
    }

    /** The rows that have a lane, which is given as an index of {@code laneIds}. */
    private static int[] sortByLane(int[] laneOfRow, long[] laneIds) {
        long[] sortedIds = laneIds.clone();
        Arrays.sort(sortedIds);
        int[] places = new int[laneIds.length];
        Arrays.setAll(places, lane -> Arrays.binarySearch(sortedIds, laneIds[lane]));
        int[] nextRanks = new int[laneIds.length + 1];
        for (int lane : laneOfRow) {
            if (lane != NONE) {
                nextRanks[places[lane] + 1]++;
            }
        }
        for (int place = 1; place < nextRanks.length; place++) {
            nextRanks[place] += nextRanks[place - 1];
        }
        int[] sorted = new int[nextRanks[laneIds.length]];
        for (int row = 0; row < laneOfRow.length; row++) {
            if (laneOfRow[row] != NONE) {
                sorted[nextRanks[places[laneOfRow[row]]]++] = row;
            }
        }
        return sorted;
    }

    /** The CRC32C of the checksums of the entries in the first {@code length} bytes. */
    int checksumOfChecksums(int length) {
        ByteBuffer bytes = ByteBuffer.allocate(entriesWithin(length) * Integer.BYTES);
        for (int row = 0; bytes.hasRemaining(); row++) {
            bytes.putInt(checksum(row));
        }
        return new EntryChecksum().of(Unpooled.wrappedBuffer(bytes.array()), 0, bytes.capacity());
    }

    private int entriesWithin(int limit) {
        int low = 0;
        int high = entries();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (position(middle + 1) <= limit) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void link(long laneId, int row) {
        long chain = chains.get(laneId);
        if (chain != NONE) {
            int last = (int) chain;
            blocks[last >> BLOCK_SHIFT][indexOf(last) + END_AND_NEXT_IN_LANE] = pair(position(last + 1), row);
        }
        chains.put(laneId, pair(chain == NONE ? row : high(chain), row));
    }

    private long[] blockFor(int row) {
        int block = row >> BLOCK_SHIFT;
        long[][] all = blocks;
        if (block == all.length) {
            all = Arrays.copyOf(all, 2 * block);
            blocks = all;
        }
        if (all[block] == null) {
            all[block] = new long[BLOCK_ROWS * ROW_LONGS];
        }
        return all[block];
    }

    /** Among the first {@code count} rows. */
    private int nextInLane(int row, int count) {
        int next = (int) get(row, END_AND_NEXT_IN_LANE);
        return next < count ? next : NONE;
    }

    private int position(int row) {
        return row == 0 ? 0 : high(get(row - 1, END_AND_NEXT_IN_LANE));
    }

    private int length(int row) {
        return position(row + 1) - position(row);
    }

    private int checksum(int row) {
        return high(get(row, CHECKSUM_AND_GROUP));
    }

    private int group(int row) {
        return (int) get(row, CHECKSUM_AND_GROUP);
    }

    private long get(int row, int field) {
        return blocks[row >> BLOCK_SHIFT][indexOf(row) + field];
    }

    private static int indexOf(int row) {
        return (row & (BLOCK_ROWS - 1)) * ROW_LONGS;
    }

    private static long pair(int high, int low) {
        return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
    }

    private static int high(long pair) {
        return (int) (pair >> Integer.SIZE);
    }

    /** The chunks and pointers among the first entries, by lane and then by position. */
    final class Order {
        private final int entries;
        private final int[] sorted;

        private Order(int entries, int[] sorted) {
            this.entries = entries;
            this.sorted = sorted;
        }

        int size() {
            return sorted.length;
        }

        /** Appends one of the {@link io.braid.internal.protocol.entry.Rows}. */
        void write(int rank, ByteBuf out) {
            int row = sorted[rank];
            out.writeLong(get(row, LANE_ID)).writeLong(get(row, NEXT_OFFSET));
            out.writeLong(get(row, HIGHEST_TIMESTAMP)).writeLong(get(row, BROKER_TIME));
            out.writeInt(group(row)).writeInt(position(row)).writeInt(length(row));
        }
    }
}
