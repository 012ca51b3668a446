package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.index.Index;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;

/**
 * Finds a lane's chunks in the replicas: the {@link Target}, never one before the lane's start, and perhaps some that
 * follow it in the same link.
 *
 * <p>It narrows down the place at which the target was first written, which no cleaning changes. Each probe asks an
 * index run where there is one, and else a link. Offsets, times and groups all rise along the chain, so a seek is a
 * binary search, which steps forward over whatever has nothing of the lane. A reader that knows where it left off walks
 * on from there instead, and looks one level higher after each miss.
 */
final class LaneSearch {
    static final long UNKNOWN_PLACE = 0;

    private static final int REPLACED_WAIT_MILLIS = 10;
    private static final int REPLACED_TRIES = 200;

    /** So many links without the lane show that the log needs an index. */
    private static final int TOLERATED_MISSES = 2;

    /**
     * The payload is empty when there are no such chunks.
     *
     * @param nextPlace where the lane most likely goes on. That is too far if the replica stopped at a damaged chunk.
     */
    record Found(long nextPlace) {}

    private final Tenure tenure;
    private final Chain chain;
    private final Index index;
    private final Lane lane;
    private final Target target;
    private final long offset;
    private final int maxBytes;
    private final long lastPlace;
    private final Reply<Found> reply;
    private boolean walking;
    private long low;
    private long high;

    /** The earliest place past {@link #high} known to have a match. No chunk is kept: a tenure may end at any probe. */
    private long candidate = UNKNOWN_PLACE;

    private int maxLevel = Integer.MAX_VALUE;

    /** Up to this place, the runs above {@link #maxLevel} have nothing more to tell. */
    private long pointedPlace;

    private int misses;
    private int replacedTries;

    LaneSearch(History history, Lane lane, Target target, int maxBytes, Reply<Found> reply) {
        this.tenure = history.tenure();
        this.chain = history.chain();
        this.index = history.index();
        this.lane = lane;
        this.target = target;
        this.offset = Math.max(target.offset(), lane.startOffset());
        this.maxBytes = maxBytes;
        this.lastPlace = Math.min(lane.lastSegmentId(), chain.durableHead().segmentId());
        this.reply = reply;
    }

    /** {@code fromPlace} is a {@link Found#nextPlace}, or {@link #UNKNOWN_PLACE}. The reply comes in a later turn. */
    void run(long fromPlace) {
        low = Math.max(fromPlace, lane.firstSegmentId());
        high = lastPlace;
        if (fromPlace != UNKNOWN_PLACE || target.isStart(lane.startOffset())) {
            walking = true;
            maxLevel = 0;
        }
        narrow();
    }

    private void narrow() {
        if (low > high && candidate != UNKNOWN_PLACE) {
            walkFrom(candidate);
        }
        if (low > high) {
            tenure.core().loop().execute(tenure.guard(() -> reply.ok(new Found(UNKNOWN_PLACE))));
        } else if (walking) {
            probe(low, low);
        } else {
            long place = Math.max(low, firstPlaceOf((chain.indexFrom(low) + chain.indexFrom(high)) >>> 1));
            IndexRun run = index.covering(place, maxLevel);
            probe(run == null ? place : Math.max(low, run.firstPlace()), place);
        }
    }

    private void walkFrom(long place) {
        walking = true;
        low = Math.max(low, place);
        high = lastPlace;
        candidate = UNKNOWN_PLACE;
    }

    /** Asks what answers for {@code place}. Nothing else can have the lane between {@code middle} and there. */
    private void probe(long middle, long place) {
        IndexRun run = index.covering(place, maxLevel);
        if (run != null) {
            Reply<ReadLane.Result> onRead = Reply.withPayload(
                    (result, pointers) -> onRun(middle, run, result.skipped(), pointers), failure -> narrow());
            index.read(tenure, run, request(run.segment(), 1), onRead);
            return;
        }
        int at = chain.indexFrom(place);
        VirtualSegment link = chain.get(at);
        long firstPlace = firstPlaceOf(at);
        boolean sealed = at < chain.size() - 1;
        // Most of what a binary search reads is thrown away.
        int bytes = walking ? maxBytes : 1;
        Reply<ReadLane.Result> onRead = Reply.withPayload(
                (result, chunks) -> {
                    boolean exhausted = sealed && chunks.readableBytes() <= bytes - lane.largestChunkBytes();
                    Found found = new Found(exhausted ? link.place() + 1 : firstPlace);
                    onLink(middle, place, link, result.skipped(), found, chunks);
                },
                this::onFailed);
        chain.read(tenure, link, request(link, bytes), onRead);
    }

    private void onLink(long middle, long place, VirtualSegment link, int skipped, Found found, ByteBuf chunks) {
        boolean matches = chunks.isReadable();
        if (matches && (middle == low || skipped > 0 || Chunk.baseOffset(chunks, chunks.readerIndex()) <= offset)) {
            reply.ok(found, chunks);
            return;
        }
        chunks.release();
        if (matches) {
            lookBefore(middle, place);
            return;
        }
        if (skipped == 0 && ++misses > TOLERATED_MISSES) {
            index.want();
        }
        if (skipped == 0) {
            climb(link.place());
        }
        lookAfter(middle, link.place(), skipped);
    }

    private void onRun(long middle, IndexRun run, int skipped, ByteBuf pointers) {
        Pointer pointer = pointers.isReadable() ? Pointer.read(pointers, pointers.readerIndex()) : null;
        pointers.release();
        if (pointer == null) {
            climb(run.lastPlace());
            lookAfter(middle, run.lastPlace(), skipped);
        } else if (!index.checkPointer(run, pointer.place())) {
            narrow();
        } else if (middle == low || skipped > 0) {
            maxLevel = run.level() - 1;
            pointedPlace = pointer.place();
            // A rewritten link's place may lie past the one at which the lane was last written.
            walkFrom(Math.min(lastPlace, index.follow(run, pointer.place())));
            narrow();
        } else {
            lookBefore(middle, Math.max(middle, run.firstPlace()));
        }
    }

    private void climb(long passedPlace) {
        if (passedPlace >= pointedPlace && maxLevel < Integer.MAX_VALUE) {
            maxLevel++;
        }
    }

    private void lookBefore(long middle, long matchPlace) {
        candidate = matchPlace;
        high = middle - 1;
        narrow();
    }

    private void lookAfter(long middle, long passedPlace, int skipped) {
        if (skipped > 0 || middle == low) {
            low = passedPlace + 1;
        } else if (passedPlace < high) {
            probe(middle, passedPlace + 1);
            return;
        } else {
            high = middle - 1;
        }
        narrow();
    }

    private void onFailed(Failure failure) {
        if (failure.equals(Chain.REPLACED) && ++replacedTries < REPLACED_TRIES) {
            tenure.schedule(REPLACED_WAIT_MILLIS, this::narrow);
        } else {
            reply.fail(failure);
        }
    }

    /** The lowest place whose chunks can be in the link at that index. */
    private long firstPlaceOf(int at) {
        return at == 0 ? 1 : chain.get(at - 1).place() + 1;
    }

    private ReadLane request(VirtualSegment segment, int bytes) {
        return new ReadLane(
                tenure.logId(),
                segment.segmentId(),
                segment.length(),
                lane.id(),
                offset,
                target.timestamp(),
                target.group(),
                bytes);
    }
}
