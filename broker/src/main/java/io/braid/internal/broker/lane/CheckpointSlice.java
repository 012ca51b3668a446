package io.braid.internal.broker.lane;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ProducerRow;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;

/** The state of some lanes, with their producers and transactions, as one {@link StateEntry}. */
public record CheckpointSlice(List<Lane.Row> lanes, List<ProducerRow> producers, List<TransactionRow> transactions) {
    /** One that is to be filled. */
    public CheckpointSlice() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public static CheckpointSlice read(ByteBuf buffer, int entry) {
        return StateEntry.read(buffer, entry, CheckpointSlice.class);
    }

    public int rows() {
        return lanes.size() + producers.size() + transactions.size();
    }

    /** The same rows, in at least one slice, with at most {@code maxRows} of each kind in any. */
    public List<CheckpointSlice> split(int maxRows) {
        List<CheckpointSlice> slices = new ArrayList<>();
        int most = Math.max(1, Math.max(lanes.size(), Math.max(producers.size(), transactions.size())));
        for (int from = 0; from < most; from += maxRows) {
            slices.add(new CheckpointSlice(
                    part(lanes, from, maxRows), part(producers, from, maxRows), part(transactions, from, maxRows)));
        }
        return slices;
    }

    public ByteBuf toEntry(ByteBufAllocator allocator, EntryChecksum checksum) {
        return StateEntry.write(Entry.CHECKPOINT, this, allocator, checksum);
    }

    private static <T> List<T> part(List<T> rows, int from, int count) {
        return rows.subList(Math.min(rows.size(), from), Math.min(rows.size(), from + count));
    }
}
