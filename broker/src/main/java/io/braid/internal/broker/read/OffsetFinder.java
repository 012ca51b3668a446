package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Refusals;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.DecisionFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.RecordReader;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers where lanes of one log start, where they end, and where they reach a time. */
public final class OffsetFinder {
    private final Lanes lanes;
    private final VirtualLog log;
    private final DecisionFollower decisions;
    private final Seeks seeks;

    public OffsetFinder(History history, Lanes lanes, VirtualLog log, DecisionFollower decisions) {
        this.decisions = decisions;
        this.lanes = lanes;
        this.log = log;
        this.seeks = new Seeks(history);
    }

    public void find(FindOffsets request, Reply<FindOffsets.Result> reply) {
        if (request.laneIds().length > Limits.MAX_LANES_PER_REQUEST) {
            reply.fail(Refusals.TOO_MANY_LANES);
        } else if (request.timestamp() < FindOffsets.HIGHEST) {
            reply.fail(ErrorCode.INVALID_REQUEST.because("A time to seek to cannot lie before 1970."));
        } else if (request.timestamp() == FindOffsets.EARLIEST) {
            new Query(request, reply).run();
        } else if (request.timestamp() == FindOffsets.STABLE) {
            decisions.catchUp(Reply.of(done -> findAsOwner(request, reply), reply::fail));
        } else {
            findAsOwner(request, reply);
        }
    }

    private void findAsOwner(FindOffsets request, Reply<FindOffsets.Result> reply) {
        Query query = new Query(request, reply);
        log.proveOwnership(Reply.of(done -> query.run(), reply::fail));
    }

    /** One request. */
    private final class Query {
        private final long[] laneIds;
        private final long timestamp;
        private final Reply<FindOffsets.Result> reply;
        private final long[] offsets;
        private final long[] timestamps;
        private final Map<Integer, Failure> failures = new TreeMap<>();

        Query(FindOffsets request, Reply<FindOffsets.Result> reply) {
            this.laneIds = request.laneIds();
            this.timestamp = request.timestamp();
            this.reply = reply;
            this.offsets = new long[laneIds.length];
            this.timestamps = new long[timestamp >= 0 || timestamp == FindOffsets.HIGHEST ? laneIds.length : 0];
            // Taken now, since what has been appended so far is durable by the time of the answer.
            Arrays.setAll(timestamps, index -> {
                Lane lane = timestamp == FindOffsets.HIGHEST ? lanes.get(laneIds[index]) : null;
                return lane == null ? -1 : lane.highestTimestamp();
            });
        }

        void run() {
            if (timestamp >= 0) {
                seeks.run(laneIds.length, this::findTime, this::answer, reply);
                return;
            }
            for (int index = 0; index < laneIds.length; index++) {
                Lane lane = lanes.get(laneIds[index]);
                if (lane == null) {
                    failures.put(index, Lanes.UNKNOWN_LANE);
                } else {
                    long end = lane.durableOffset();
                    long latest = timestamp == FindOffsets.STABLE ? lane.stableOffset() : end;
                    put(
                            index,
                            timestamp == FindOffsets.EARLIEST ? lane.startOffset() : latest,
                            end,
                            LaneEnds.doubt(lane));
                }
            }
            answer();
        }

        private void findTime(Seeks.Batch batch, int index) {
            Lane lane = lanes.get(laneIds[index]);
            if (lane == null) {
                failures.put(index, Lanes.UNKNOWN_LANE);
                return;
            }
            long end = lane.durableOffset();
            Failure doubt = LaneEnds.doubt(lane);
            if (timestamp > lane.highestTimestamp() || lane.startOffset() == end) {
                put(index, end, end, doubt);
                return;
            }
            Consumer<ByteBuf> onChunk = chunk -> {
                long found = chunk.isReadable() ? firstOffsetIn(chunk, lane.startOffset(), index) : end;
                timestamps[index] = found < end ? Math.max(timestamps[index], timestamp) : -1;
                put(index, Math.max(found, lane.startOffset()), end, doubt);
                if (lane.isRemoved()) {
                    failures.put(index, Lanes.UNKNOWN_LANE);
                }
            };
            batch.seek(lane, Target.atTime(timestamp), onChunk, failure -> failures.put(index, failure));
        }

        /**
         * A chunk carries the highest timestamp of its whole lane. Where that came from a record before the start, no
         * record of the chunk need reach it, and the answer is one that passes over none that does.
         */
        private long firstOffsetIn(ByteBuf chunk, long startOffset, int index) {
            try (RecordReader records = RecordReader.offHeap()) {
                records.wrap(chunk, chunk.readerIndex());
                while (records.next()) {
                    if (records.timestamp() >= timestamp && records.offset() >= startOffset) {
                        timestamps[index] = records.timestamp();
                        return records.offset();
                    }
                }
                return Chunk.nextOffset(chunk, chunk.readerIndex());
            }
        }

        private void put(int index, long offset, long end, @Nullable Failure doubt) {
            offsets[index] = offset;
            if (offset >= end && doubt != null) {
                failures.put(index, doubt);
            }
        }

        private void answer() {
            Refusals refusals = new Refusals();
            failures.forEach((index, failure) -> {
                offsets[index] = -1;
                refusals.add(index, 1, failure);
            });
            reply.ok(new FindOffsets.Result(offsets, refusals.toList(), timestamps));
        }
    }
}
