package io.braid.internal.broker.read;

import io.braid.internal.broker.core.FairBudget;
import io.braid.internal.broker.core.Refusals;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.RecordReader;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Answers where lanes of one log start, where they end, and where they reach a time. */
public final class OffsetFinder {
    private static final int CONCURRENT_SEARCHES = 16;

    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final FairBudget budget;
    private final Set<Query> running = new LinkedHashSet<>();

    public OffsetFinder(Tenure tenure, Lanes lanes, VirtualLog log) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.log = log;
        this.budget = tenure.core().readAhead();
        tenure.onEnd(() -> running.forEach(Query::abandon));
    }

    public void find(FindOffsets request, Reply<FindOffsets.Result> reply) {
        if (request.laneIds().length > Limits.MAX_LANES_PER_REQUEST) {
            reply.fail(
                    ErrorCode.LIMIT_EXCEEDED.because("A request may name " + Limits.MAX_LANES_PER_REQUEST + " lanes."));
        } else if (request.timestamp() < FindOffsets.EARLIEST) {
            reply.fail(ErrorCode.INVALID_REQUEST.because("A time to seek to cannot lie before 1970."));
        } else if (request.timestamp() == FindOffsets.EARLIEST) {
            new Query(request, reply).advance();
        } else {
            log.proveOwnership(Reply.of(done -> new Query(request, reply).advance(), reply::fail));
        }
    }

    private static long firstOffsetAt(long timestamp, ByteBuf chunks) {
        RecordReader records = new RecordReader();
        try {
            records.wrap(chunks, chunks.readerIndex());
            while (records.next()) {
                if (records.timestamp() >= timestamp) {
                    return records.offset();
                }
            }
            return Chunk.nextOffset(chunks, chunks.readerIndex());
        } finally {
            records.close();
        }
    }

    /** One request. */
    private final class Query {
        private final FindOffsets request;
        private final Reply<FindOffsets.Result> reply;
        private final long[] offsets;
        private final Map<Integer, Failure> failures = new TreeMap<>();
        private int next;
        private final Runnable retry = tenure.guard(this::advance);
        private int searching;
        private long heldBytes;

        Query(FindOffsets request, Reply<FindOffsets.Result> reply) {
            this.request = request;
            this.reply = reply;
            this.offsets = new long[request.laneIds().length];
            running.add(this);
        }

        void advance() {
            while (next < offsets.length && searching < CONCURRENT_SEARCHES) {
                if (request.timestamp() >= 0 && !budget.admits(retry)) {
                    return;
                }
                find(next++);
            }
            if (searching == 0 && running.remove(this)) {
                Refusals refusals = new Refusals();
                failures.forEach((index, failure) -> {
                    offsets[index] = -1;
                    refusals.add(index, 1, failure);
                });
                reply.ok(new FindOffsets.Result(offsets, refusals.toList()));
            }
        }

        void abandon() {
            budget.add(-heldBytes);
            reply.fail(Tenure.notOwner(tenure.logId()));
        }

        private void find(int index) {
            Lane lane = lanes.get(request.laneIds()[index]);
            long timestamp = request.timestamp();
            if (lane == null) {
                failures.put(index, Lanes.UNKNOWN_LANE);
                return;
            }
            offsets[index] = timestamp == FindOffsets.EARLIEST ? 0 : lane.durableOffset();
            if (timestamp >= 0 && timestamp <= lane.highestTimestamp() && lane.durableOffset() > 0) {
                search(index, lane);
            }
        }

        private void search(int index, Lane lane) {
            int reserved = lane.largestChunkBytes();
            searching++;
            hold(reserved);
            Reply<LaneSearch.Found> onFound = Reply.withPayload(
                    (found, chunks) -> {
                        if (chunks.isReadable()) {
                            offsets[index] = firstOffsetAt(request.timestamp(), chunks);
                        }
                        chunks.release();
                        searched(reserved);
                    },
                    failure -> {
                        failures.put(index, failure);
                        searched(reserved);
                    });
            new LaneSearch(tenure, log.chain(), lane, 0, request.timestamp(), 1, onFound)
                    .run(LaneSearch.UNKNOWN_SEGMENT);
        }

        private void hold(long bytes) {
            heldBytes += bytes;
            budget.add(bytes);
        }

        private void searched(int reservedBytes) {
            hold(-reservedBytes);
            searching--;
            advance();
        }
    }
}
