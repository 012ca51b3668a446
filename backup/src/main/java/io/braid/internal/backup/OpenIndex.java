package io.braid.internal.backup;

import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.agrona.collections.Long2LongHashMap;

/**
 * The index of a replica that may still grow: a row for each entry, and through the rows a chain for each lane. The
 * writer takes its lock once per request.
 */
final class OpenIndex implements ReplicaIndex {
    /** Four times what a broker puts in a segment. */
    static final int MAX_ENTRIES = 1 << 20;

    private static final int FIRST_ROWS = 64;
    private static final int NONE = -1;

    /** For each lane its first row in the high half, and its last in the low. */
    private final Long2LongHashMap chains = new Long2LongHashMap(NONE);

    private long[] nextOffsets = new long[FIRST_ROWS];
    private long[] highestTimestamps = new long[FIRST_ROWS];
    private int[] checksums = new int[FIRST_ROWS];
    private int[] nextInLane = new int[FIRST_ROWS];

    /** Has one more than there are rows: where the last entry ends. */
    private int[] positions = new int[FIRST_ROWS + 1];

    private int rows;

    synchronized int entries() {
        return rows;
    }

    synchronized int length() {
        return positions[rows];
    }

    /** Adds the entries from {@code first} on. */
    synchronized void append(Entries entries, int first) {
        reserve(rows + entries.count() - first);
        for (int entry = first; entry < entries.count(); entry++) {
            int row = rows++;
            positions[rows] = positions[row] + entries.length(entry);
            checksums[row] = entries.checksum(entry);
            long laneId = entries.laneId(entry);
            if (laneId != Entries.NO_LANE) {
                nextOffsets[row] = entries.nextOffset(entry);
                highestTimestamps[row] = entries.highestTimestamp(entry);
                link(laneId, row);
            }
        }
    }

    /** How many entries lie before {@code position}, or a negative number when no entry starts or ends there. */
    synchronized int entriesBefore(int position) {
        return Arrays.binarySearch(positions, 0, rows + 1, position);
    }

    /** How many of {@code entries}, put at {@code position}, are here already; or -1 when others are in their place. */
    synchronized int overlap(Entries entries, int position) {
        int first = entriesBefore(position);
        if (first < 0) {
            return -1;
        }
        int shared = Math.min(entries.count(), rows - first);
        for (int entry = 0; entry < shared; entry++) {
            if (checksums[first + entry] != entries.checksum(entry) || length(first + entry) != entries.length(entry)) {
                return -1;
            }
        }
        return shared;
    }

    @Override
    public synchronized void select(LaneSelection selection) {
        int row = firstRow(selection.laneId());
        while (row != NONE && selection.skips(nextOffsets[row], highestTimestamps[row], positions[row], length(row))) {
            selection.skip(1);
            row = nextInLane[row];
        }
        while (row != NONE && selection.take(positions[row], length(row))) {
            row = nextInLane[row];
        }
    }

    /** The index of the first {@code length} bytes, which are whole entries. */
    synchronized SealedIndex seal(int length) {
        int kept = entriesBefore(length);
        long[] laneIds = new long[chains.size()];
        Long2LongHashMap.KeyIterator keys = chains.keySet().iterator();
        Arrays.setAll(laneIds, unused -> keys.nextValue());
        Arrays.sort(laneIds);
        SealedIndex.Builder sealed = new SealedIndex.Builder(kept);
        for (long laneId : laneIds) {
            for (int row = firstRow(laneId); row != NONE && row < kept; row = nextInLane[row]) {
                sealed.add(laneId, nextOffsets[row], highestTimestamps[row], positions[row], length(row));
            }
        }
        return sealed.build();
    }

    /** The CRC32C of the checksums of the entries in the first {@code length} bytes. */
    synchronized int checksumOfChecksums(int length) {
        ByteBuffer bytes = ByteBuffer.allocate(entriesBefore(length) * Integer.BYTES);
        bytes.asIntBuffer().put(checksums, 0, bytes.capacity() / Integer.BYTES);
        return new EntryChecksum().of(Unpooled.wrappedBuffer(bytes), 0, bytes.capacity());
    }

    private void link(long laneId, int row) {
        long chain = chains.get(laneId);
        long first = row;
        if (chain != NONE) {
            first = chain >> Integer.SIZE;
            nextInLane[(int) chain] = row;
        }
        nextInLane[row] = NONE;
        chains.put(laneId, first << Integer.SIZE | row);
    }

    private int firstRow(long laneId) {
        return laneId == Entries.NO_LANE ? NONE : (int) (chains.get(laneId) >> Integer.SIZE);
    }

    private int length(int row) {
        return positions[row + 1] - positions[row];
    }

    private void reserve(int wantedRows) {
        if (wantedRows > checksums.length) {
            int capacity = Math.max(wantedRows, 2 * checksums.length);
            nextOffsets = Arrays.copyOf(nextOffsets, capacity);
            highestTimestamps = Arrays.copyOf(highestTimestamps, capacity);
            checksums = Arrays.copyOf(checksums, capacity);
            nextInLane = Arrays.copyOf(nextInLane, capacity);
            positions = Arrays.copyOf(positions, capacity + 1);
        }
    }
}
