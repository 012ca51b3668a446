package io.braid.internal.broker.offsets;

import io.braid.internal.broker.lane.StateEntry;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;

/**
 * A change to one consumer group, as one {@link StateEntry}. A kind uses only the components that it names.
 *
 * @param serial orders the {@link Kind#PENDING} changes of a log
 */
public record GroupChange(
        String consumerGroup,
        Kind kind,
        List<MemberRow> members,
        List<OffsetRange> ranges,
        TransactionId transaction,
        long serial) {
    public enum Kind {
        JOINED,
        LEFT,
        /** Each lane goes on at the end of its range, whatever undecided transactions say of it. */
        SET,
        /** The ranges have been processed. */
        FINISHED,
        /** As {@link #SET}, once the transaction commits. */
        PENDING,
        /** All that is known of some lanes, in a checkpoint: for each, its range from 0 and then any finished ones. */
        SAVED,
        /** The streams of these lanes are gone. */
        FORGOTTEN,
        DELETED
    }

    public static GroupChange ofMembers(String consumerGroup, Kind kind, List<MemberRow> members) {
        return new GroupChange(consumerGroup, kind, members, List.of(), CommitOffsets.NO_TRANSACTION, 0);
    }

    public static GroupChange ofRanges(String consumerGroup, Kind kind, List<OffsetRange> ranges) {
        return new GroupChange(consumerGroup, kind, List.of(), ranges, CommitOffsets.NO_TRANSACTION, 0);
    }

    public static GroupChange pending(
            String consumerGroup, List<OffsetRange> ranges, TransactionId transaction, long serial) {
        return new GroupChange(consumerGroup, Kind.PENDING, List.of(), ranges, transaction, serial);
    }

    public static GroupChange read(ByteBuf buffer, int entry) {
        return StateEntry.read(buffer, entry, GroupChange.class);
    }

    public ByteBuf toEntry(ByteBufAllocator allocator, EntryChecksum checksum) {
        return StateEntry.write(Entry.CONSUMER_GROUP, this, allocator, checksum);
    }
}
