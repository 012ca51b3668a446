package io.braid.internal.broker.read;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.LaneTransactions;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.Segment;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A fetch session's place in one lane. */
final class Cursor implements Runnable {
    final Lane lane;
    private final boolean uncommitted;
    private final Consumer<Cursor> onNews;

    /** The next offset to send. */
    long offset;

    /** Chunks read from a replica and not yet sent, and the place at which to read on. */
    ByteBuf readAhead = Unpooled.EMPTY_BUFFER;

    long nextPlace = LaneSearch.UNKNOWN_PLACE;

    @Nullable
    Failure failure;

    /** Where the lane goes on after a loss. */
    private long resumeOffset;

    boolean closed;

    /** Where in memory the next chunk lies or will lie, which spares a search while the segment is resident. */
    private @Nullable Segment segment;

    private int index;

    Cursor(Lane lane, long offset, boolean uncommitted, Consumer<Cursor> onNews) {
        this.uncommitted = uncommitted;
        this.lane = lane;
        this.offset = offset;
        this.onNews = onNews;
    }

    /** Whether it has had all that it may read for now. */
    boolean isCaughtUp() {
        return offset >= limit();
    }

    /** The lane has news. */
    @Override
    public void run() {
        onNews.accept(this);
    }

    /**
     * Why the cursor leaves its session now, or null when it stays. The start comes before a failed read, since chunks
     * may be cleaned away as soon as it has passed them.
     */
    Fetch.@Nullable LaneFailure ending() {
        long start = lane.startOffset();
        long end = lane.durableOffset();
        if (lane.isRemoved()) {
            return ending(Lanes.UNKNOWN_LANE, 0);
        }
        if ((offset < start && lane.hasEarlierSpans()) || (offset >= end && lane.hasMoved())) {
            return ending(Lanes.MOVED, 0);
        }
        if (offset < start) {
            String message = "Offset " + offset + " is before the start of the lane, which is at " + start + ".";
            return ending(ErrorCode.BEHIND_START.because(message), start);
        }
        if (failure != null) {
            return ending(failure, resumeOffset);
        }
        if (offset == end && lane.hasEnded()) {
            return ending(ErrorCode.SEALED.because("The stream is sealed, and the lane ends at " + end + "."), end);
        }
        return null;
    }

    private Fetch.LaneFailure ending(Failure cause, long detailOffset) {
        return new Fetch.LaneFailure(lane.id(), cause, detailOffset);
    }

    /** No replica has the offsets from here to {@code nextOffset}, which only a loss explains. */
    void failAtGap(long nextOffset, boolean lossy) {
        String range = "offsets " + offset + " to " + (nextOffset - 1);
        if (lossy) {
            resumeOffset = nextOffset;
            failure = ErrorCode.DATA_LOST.because("Any records at " + range + " were lost with all their replicas.");
        } else {
            failure = ErrorCode.DAMAGED.because("No replica has the records at " + range + ".");
        }
    }

    /** Whether the durable chunk that comes next is in memory. */
    boolean findInMemory() {
        if (segment != null && segment.isResident()) {
            return true;
        }
        Segment found = lane.oldestSegment();
        if (found == null || Chunk.baseOffset(found.buffer(), found.start()) > offset) {
            segment = null;
            return false;
        }
        while (found.nextOffset() <= offset) {
            found = requireNonNull(found.next());
        }
        index = found.start();
        while (Chunk.nextOffset(found.buffer(), index) <= offset) {
            index += Entry.length(found.buffer(), index);
        }
        segment = found;
        return true;
    }

    /** Adds chunks from memory, after {@link #findInMemory}, for as long as {@code response} takes them. */
    void sendFromMemory(FetchResponse response) {
        Segment current = requireNonNull(segment);
        for (long limit = limit(); offset < limit; ) {
            if (index == current.end()) {
                current = requireNonNull(current.next());
                index = current.start();
            }
            if (!send(response, current.buffer(), index)) {
                break;
            }
            index += Entry.length(current.buffer(), index);
        }
        segment = current;
        nextPlace = LaneSearch.UNKNOWN_PLACE;
    }

    /** Adds chunks that were read ahead, for as long as {@code response} takes them. */
    void sendReadAhead(FetchResponse response) {
        boolean plain = uncommitted || (!lane.hasAborted() && endOfReadAhead() <= lane.stableOffset());
        if (plain && response.offerWhole(readAhead)) {
            offset = endOfReadAhead();
            readAhead.skipBytes(readAhead.readableBytes());
            return;
        }
        response.hold(readAhead);
        while (readAhead.isReadable() && !isCaughtUp() && send(response, readAhead, readAhead.readerIndex())) {
            readAhead.skipBytes(Entry.length(readAhead, readAhead.readerIndex()));
        }
    }

    /** Returns whether the cursor has moved past the chunk, be it sent or aborted. */
    private boolean send(FetchResponse response, ByteBuf buffer, int chunk) {
        long nextOffset = Chunk.nextOffset(buffer, chunk);
        boolean passed = switch (uncommitted ? LaneTransactions.Fate.SHOWN : lane.fateOf(buffer, chunk)) {
            case SHOWN -> response.offer(buffer, chunk);
            case ABORTED -> response.skip(lane.id(), nextOffset, Entry.length(buffer, chunk));
            case LOST -> {
                failAtGap(nextOffset, true);
                yield false;
            }
        };
        offset = passed ? nextOffset : offset;
        return passed;
    }

    private long limit() {
        return uncommitted ? lane.durableOffset() : lane.stableOffset();
    }

    private long endOfReadAhead() {
        long end = offset;
        for (int at = readAhead.readerIndex(); at < readAhead.writerIndex(); at += Entry.length(readAhead, at)) {
            end = Chunk.nextOffset(readAhead, at);
        }
        return end;
    }
}
