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
        long serial,
        List<Note> notes) {
    /** With the longest metadata, so many ranges still fit an entry. */
    public static final int MAX_RANGES = 2000;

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
        /** These lanes have no offsets any more. */
        FORGOTTEN,
        DELETED,
        /** Each note takes the place of the one with its key. An empty one only removes that. */
        NOTED
    }

    /** What another protocol keeps of a consumer group. The empty key is for the whole, and each other is a member. */
    public record Note(String key, byte[] bytes) {}

    public static GroupChange ofNotes(String consumerGroup, List<Note> notes) {
        return new GroupChange(consumerGroup, Kind.NOTED, List.of(), List.of(), CommitOffsets.NO_TRANSACTION, 0, notes);
    }

    public static GroupChange ofMembers(String consumerGroup, Kind kind, List<MemberRow> members) {
        return new GroupChange(consumerGroup, kind, members, List.of(), CommitOffsets.NO_TRANSACTION, 0, List.of());
    }

    public static GroupChange ofRanges(String consumerGroup, Kind kind, List<OffsetRange> ranges) {
        return new GroupChange(consumerGroup, kind, List.of(), ranges, CommitOffsets.NO_TRANSACTION, 0, List.of());
    }

    public static GroupChange pending(
            String consumerGroup, List<OffsetRange> ranges, TransactionId transaction, long serial) {
        return new GroupChange(consumerGroup, Kind.PENDING, List.of(), ranges, transaction, serial, List.of());
    }

    public static GroupChange read(ByteBuf buffer, int entry) {
        return StateEntry.read(buffer, entry, GroupChange.class);
    }

    public ByteBuf toEntry(ByteBufAllocator allocator, EntryChecksum checksum) {
        return StateEntry.write(Entry.CONSUMER_GROUP, this, allocator, checksum);
    }
}
