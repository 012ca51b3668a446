package io.braid.internal.broker.lane;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.Decision;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;

/** Outcomes of transactions, as one {@link StateEntry}. It serves every lane of its log. */
public record Decisions(List<Decision> decisions) {
    public static Decisions read(ByteBuf buffer, int entry) {
        return StateEntry.read(buffer, entry, Decisions.class);
    }

    public ByteBuf toEntry(ByteBufAllocator allocator, EntryChecksum checksum) {
        return StateEntry.write(Entry.DECISIONS, this, allocator, checksum);
    }
}
