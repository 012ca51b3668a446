package io.braid.internal.broker.lane;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ProducerRow;
import io.braid.internal.protocol.wire.Sections;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;

/** The state of some lanes and producers, as one log entry whose body is {@link Sections}. */
public record CheckpointSlice(List<Lane.Row> lanes, List<ProducerRow> producers) {
    private static final int STATE_TAG = 1;

    /** Throws {@link MalformedException} at a mandatory section of a later release. */
    public static CheckpointSlice read(ByteBuf buffer, int entry) {
        ByteBuf state = Sections.only(Sections.read(Entry.body(buffer, entry), STATE_TAG), STATE_TAG);
        return Wire.read(state, CheckpointSlice.class);
    }

    public ByteBuf toEntry(ByteBufAllocator allocator, EntryChecksum checksum) {
        ByteBuf state = allocator.buffer();
        Wire.write(state, this);
        ByteBuf entry = allocator.buffer(Entry.HEADER_BYTES + Sections.HEADER_BYTES + state.readableBytes());
        Sections.write(entry.writeZero(Entry.HEADER_BYTES), STATE_TAG, true, state);
        state.release();
        Entry.setHeader(entry, 0, Entry.CHECKPOINT, Entry.HEADER_BYTES, entry.readableBytes());
        checksum.seal(entry, 0);
        return entry;
    }
}
