package io.braid.internal.broker.read;

import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ListGroups;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Answers {@link ListGroups}. Nothing is remembered of a closed group: a search finds its first chunk. */
public final class GroupLister {
    private final Lanes lanes;
    private final VirtualLog log;
    private final Seeks seeks;

    public GroupLister(History history, Lanes lanes, VirtualLog log) {
        this.lanes = lanes;
        this.log = log;
        this.seeks = new Seeks(history);
    }

    public void list(ListGroups request, Reply<ListGroups.Result> reply) {
        if (request.fromOffset() < 0 || request.limit() < 1) {
            reply.fail(ErrorCode.INVALID_REQUEST.because(
                    "A listing of groups needs an offset of 0 or more, and a limit of 1 or more."));
        } else {
            log.proveOwnership(Reply.of(done -> start(request, reply), reply::fail));
        }
    }

    private void start(ListGroups request, Reply<ListGroups.Result> reply) {
        Lane lane = lanes.get(request.laneId());
        if (lane == null) {
            reply.fail(Lanes.UNKNOWN_LANE);
        } else if (lane.isStopped() && !lane.hasMoved()) {
            reply.fail(LaneEnds.MOVING);
        } else if (Math.max(request.fromOffset(), lane.startOffset()) >= lane.durableOffset()) {
            reply.ok(new ListGroups.Result(List.of(), false, lane.hasMoved()));
        } else {
            new Listing(request, lane, reply).run();
        }
    }

    /** One request, answered for the end that the lane had when it began. */
    private final class Listing {
        private final ListGroups request;
        private final Lane lane;
        private final Reply<ListGroups.Result> reply;
        private final int limit;
        private final long end;
        private final boolean moved;
        private final boolean ended;

        /** By group. A loss may have taken whole groups. */
        private final NavigableMap<Integer, Long> firstOffsets = new TreeMap<>();

        private @Nullable Failure failure;

        Listing(ListGroups request, Lane lane, Reply<ListGroups.Result> reply) {
            this.request = request;
            this.lane = lane;
            this.reply = reply;
            this.limit = Math.min(request.limit(), ListGroups.MAX_GROUPS);
            this.end = lane.durableOffset();
            this.moved = lane.hasMoved();
            this.ended = moved || lane.hasEnded();
        }

        void run() {
            seeks.run(1, (batch, only) -> seek(batch, Target.atOffset(request.fromOffset())), this::findStarts, reply);
        }

        /** The start of one more group gives the last one its end. */
        private void findStarts() {
            if (firstOffsets.isEmpty()) {
                answer(0);
                return;
            }
            int first = firstOffsets.firstKey();
            int count = Math.min(limit, lane.group() - first) + 1;
            seeks.run(count, (batch, i) -> seek(batch, Target.atGroup(first + i)), () -> answer(first), reply);
        }

        private void seek(Seeks.Batch batch, Target target) {
            if (failure == null) {
                batch.seek(lane, target, this::onChunk, cause -> failure = cause);
            }
        }

        private void onChunk(ByteBuf chunk) {
            int at = chunk.readerIndex();
            if (chunk.isReadable() && Chunk.baseOffset(chunk, at) < end) {
                firstOffsets.merge(Chunk.group(chunk, at), Chunk.baseOffset(chunk, at), Math::min);
            }
        }

        private void answer(int first) {
            Failure refusal = lane.isRemoved() ? Lanes.UNKNOWN_LANE : failure;
            if (refusal != null) {
                reply.fail(refusal);
                return;
            }
            List<ListGroups.Group> groups = new ArrayList<>();
            firstOffsets.headMap(first + limit).forEach((number, offset) -> {
                Map.Entry<Integer, Long> next = firstOffsets.higherEntry(number);
                long firstOffset = Math.max(offset, lane.startOffset());
                long endOffset = next == null ? end : next.getValue();
                if (firstOffset < endOffset) {
                    groups.add(new ListGroups.Group(number, firstOffset, endOffset, next != null || ended));
                }
            });
            boolean more = firstOffsets.ceilingKey(first + limit) != null;
            if (more && groups.isEmpty()) {
                // The start has passed them all meanwhile.
                start(request, reply);
            } else {
                reply.ok(new ListGroups.Result(groups, more, moved));
            }
        }
    }
}
