package io.braid.internal.broker.lane;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.wire.Sections;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/** Log entries whose body is one record, in a mandatory one of its {@link Sections}. */
public final class StateEntry {
    private static final int STATE_TAG = 1;

    private StateEntry() {}

    /** Throws {@link MalformedException} at a mandatory section of a later release. */
    public static <T> T read(ByteBuf buffer, int entry, Class<T> type) {
        return Wire.read(Sections.only(Sections.read(Entry.body(buffer, entry), STATE_TAG), STATE_TAG), type);
    }

    public static ByteBuf write(byte type, Object record, ByteBufAllocator allocator, EntryChecksum checksum) {
        ByteBuf state = allocator.buffer();
        Wire.write(state, record);
        ByteBuf entry = allocator.buffer(Entry.HEADER_BYTES + Sections.HEADER_BYTES + state.readableBytes());
        Sections.write(entry.writeZero(Entry.HEADER_BYTES), STATE_TAG, true, state);
        state.release();
        Entry.setHeader(entry, 0, type, Entry.HEADER_BYTES, entry.readableBytes());
        checksum.seal(entry, 0);
        return entry;
    }
}
