package io.braid.internal.broker.lane;

import io.braid.internal.protocol.message.TransactionId;
import java.util.ArrayList;
import java.util.List;

/**
 * What one lane has of transactions that are open or were aborted. A commit leaves nothing behind. A producer's chunks
 * are in the order of its transactions, so a producer and a range of offsets tell exactly which chunks are meant.
 */
public final class LaneTransactions {
    /** Whether a reader of committed records gets a chunk. */
    public enum Fate {
        SHOWN,
        ABORTED,
        LOST
    }

    /** What an open transaction has in the lane. */
    static final class Part {
        final Lane lane;
        final TransactionId transaction;
        long firstOffset = Long.MAX_VALUE;
        long endOffset;

        Part(Lane lane, TransactionId transaction) {
            this.lane = lane;
            this.transaction = transaction;
        }

        TransactionRow toRow(long number) {
            return new TransactionRow(lane.id(), transaction.producerId(), number, firstOffset, endOffset);
        }
    }

    private final List<Part> open = new ArrayList<>(1);

    /** By producer, and then by offset. */
    private final List<TransactionRow> aborted = new ArrayList<>(0);

    private long heldOffset = Long.MAX_VALUE;

    /** The first offset of any open transaction. */
    long heldOffset() {
        return heldOffset;
    }

    int size() {
        return open.size() + aborted.size();
    }

    boolean hasAborted() {
        return !aborted.isEmpty();
    }

    Fate fateOf(long producerId, long offset) {
        int index = indexAfter(producerId, offset) - 1;
        TransactionRow range = index < 0 ? null : aborted.get(index);
        if (range == null || range.producerId() != producerId || offset >= range.endOffset()) {
            return Fate.SHOWN;
        }
        return range.number() == TransactionRow.LOST ? Fate.LOST : Fate.ABORTED;
    }

    void add(Part part) {
        open.add(part);
    }

    void extend(Part part, long firstOffset, long endOffset) {
        part.firstOffset = Math.min(part.firstOffset, firstOffset);
        part.endOffset = Math.max(part.endOffset, endOffset);
        heldOffset = Math.min(heldOffset, firstOffset);
    }

    void remove(Part part) {
        open.remove(part);
        heldOffset = Long.MAX_VALUE;
        open.forEach(other -> heldOffset = Math.min(heldOffset, other.firstOffset));
    }

    /** Ranges that touch become one. A replay may meet the end of a range before the checkpoint's row for all of it. */
    void addAborted(TransactionRow range) {
        int end = indexAfter(range.producerId(), range.endOffset());
        int first = end;
        TransactionRow joined = range;
        for (; first > 0 && touches(aborted.get(first - 1), joined); first--) {
            TransactionRow other = aborted.get(first - 1);
            joined = new TransactionRow(
                    range.laneId(),
                    range.producerId(),
                    other.number() == TransactionRow.LOST ? TransactionRow.LOST : joined.number(),
                    Math.min(other.firstOffset(), joined.firstOffset()),
                    Math.max(other.endOffset(), joined.endOffset()));
        }
        aborted.subList(first, end).clear();
        aborted.add(first, joined);
    }

    void forgetBefore(long startOffset) {
        aborted.removeIf(range -> range.endOffset() <= startOffset);
    }

    List<Part> openParts() {
        return open;
    }

    void save(List<TransactionRow> rows) {
        open.forEach(part -> rows.add(part.toRow(part.transaction.number())));
        rows.addAll(aborted);
    }

    private static boolean touches(TransactionRow earlier, TransactionRow range) {
        return earlier.producerId() == range.producerId() && earlier.endOffset() >= range.firstOffset();
    }

    /**
     * The place after the ranges of earlier producers, and those of this one that start at {@code offset} or before.
     */
    private int indexAfter(long producerId, long offset) {
        int low = 0;
        int high = aborted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            TransactionRow range = aborted.get(middle);
            if (range.producerId() < producerId
                    || (range.producerId() == producerId && range.firstOffset() <= offset)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
