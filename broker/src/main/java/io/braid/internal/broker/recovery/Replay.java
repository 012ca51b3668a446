package io.braid.internal.broker.recovery;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.CheckpointSlice;
import io.braid.internal.broker.lane.Decisions;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Applies a sealed chain's entries to the lanes and consumer groups, from the last checkpoint to the end. */
final class Replay {
    private static final int READ_BYTES = 1 << 20;

    private final Tenure tenure;
    private final Chain chain;
    private final Lanes lanes;
    private final GroupStore groupStore;
    private final Obstacles obstacles;
    private int index;
    private int position;
    private long replayedBytes;

    Replay(Tenure tenure, Chain chain, Lanes lanes, GroupStore groupStore, Obstacles obstacles) {
        this.tenure = tenure;
        this.chain = chain;
        this.lanes = lanes;
        this.groupStore = groupStore;
        this.obstacles = obstacles;
    }

    /** Ends by giving {@code onReplayed} the number of bytes applied. */
    void run(LogPosition start, LongConsumer onReplayed) {
        index = chain.indexFrom(start.segmentId());
        if (index < chain.size() && chain.get(index).place() == start.segmentId()) {
            position = chain.get(index).isRewritten() ? chain.get(index).length() : start.position();
        }
        readNext(onReplayed);
    }

    private void readNext(LongConsumer onReplayed) {
        if (index < chain.size() && position >= chain.get(index).length()) {
            index++;
            position = 0;
        }
        if (index == chain.size()) {
            onReplayed.accept(replayedBytes);
            return;
        }
        VirtualSegment segment = chain.get(index);
        Consumer<Failure> retry = failure -> obstacles.retry(failure, () -> readNext(onReplayed));
        BiConsumer<Done, ByteBuf> applyAll = (done, entries) -> {
            try {
                while (entries.isReadable()) {
                    applyNext(entries, segment.place());
                }
            } catch (MalformedException e) {
                retry.accept(ErrorCode.UNSUPPORTED.because("Virtual segment " + segment.segmentId()
                        + " was written by a newer release: " + e.getMessage() + ". Upgrade this node."));
                return;
            } finally {
                entries.release();
            }
            readNext(onReplayed);
        };
        ReadEntries read = new ReadEntries(tenure.logId(), segment.segmentId(), position, segment.length(), READ_BYTES);
        chain.read(tenure, segment, read, Reply.withPayload(applyAll, retry));
    }

    private void applyNext(ByteBuf entries, long segmentId) {
        int entry = entries.readerIndex();
        byte type = Entry.type(entries, entry);
        if (type == Entry.CHUNK) {
            lanes.replay(entries, entry, segmentId);
        } else if (type == Entry.CHECKPOINT) {
            lanes.load(CheckpointSlice.read(entries, entry));
        } else if (type == Entry.DECISIONS) {
            Decisions.read(entries, entry).decisions().forEach(lanes.transactions()::apply);
        } else if (type == Entry.CONSUMER_GROUP) {
            groupStore.apply(GroupChange.read(entries, entry));
        } else if (type != Entry.SEGMENT_START && (Entry.flags(entries, entry) & Entry.OPTIONAL) == 0) {
            throw new MalformedException("it has an entry of type " + type);
        }
        int length = Entry.length(entries, entry);
        entries.skipBytes(length);
        position += length;
        replayedBytes += length;
    }
}
