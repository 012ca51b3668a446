package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.FairBudget;
import io.braid.internal.broker.core.Gather;
import io.braid.internal.broker.core.WatchedPayload;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/**
 * One response being filled, lane by lane. It copies chunks from memory, so that a consumer that is slow to read never
 * keeps segments from eviction. A large read from a replica goes out as it came.
 */
final class FetchResponse {
    /** Lanes share a response in turns of at least this much. */
    private static final int MIN_TURN_BYTES = 128 << 10;

    /** A smaller read is copied, since it may be a slice that keeps a much larger buffer alive. */
    private static final int MIN_WHOLE_BYTES = 16 << 10;

    /** History ends a response at this size, so that writing it to the socket keeps the core only briefly. */
    private static final int MAX_WHOLE_BYTES = 2 << 20;

    private static final int MAX_SKIPPED_BYTES = 8 << 20;

    private static final int SMALL_BYTES = 64 << 10;
    private static final int SMALL_FIRST_CHUNK_BYTES = (1 << 20) + (4 << 10);

    private final Core core;
    private final Gather chunks;
    private final List<Fetch.LaneFailure> failures = new ArrayList<>();
    private final List<Fetch.Skip> skips = new ArrayList<>();
    private final List<Fetch.Mark> marks = new ArrayList<>();
    private final List<ByteBuf> sources = new ArrayList<>();

    /** These go first. No lane has one after other chunks, since a response never waits for a read. */
    private final List<ByteBuf> wholeReads = new ArrayList<>();

    private int wholeBytes;
    private long skippedBytes;
    private FairBudget budget;
    private int maxBytes;
    private long firstChunkBytes;
    private int turnBytes;
    private int laneBytes;
    private int turnStart;
    private boolean full;

    FetchResponse(Core core) {
        this.core = core;
        this.budget = core.responses();
        this.chunks = new Gather(core.loop().allocator());
    }

    /**
     * With a {@code laneLimitBytes} above 0, each lane has one turn, of that size.
     *
     * @param small whether the core's memory for responses is spent
     */
    void begin(int limitBytes, int lanes, int laneLimitBytes, boolean small) {
        budget = small ? core.smallResponses() : core.responses();
        firstChunkBytes = small
                ? Math.min(SMALL_FIRST_CHUNK_BYTES, core.responses().budget().limit() / 4)
                : Integer.MAX_VALUE;
        maxBytes = small ? (int) Math.min(Math.min(limitBytes, SMALL_BYTES), firstChunkBytes) : limitBytes;
        laneBytes = laneLimitBytes > 0 ? laneLimitBytes : Integer.MAX_VALUE;
        turnBytes = laneLimitBytes > 0 ? laneLimitBytes : Math.max(MIN_TURN_BYTES, limitBytes / Math.max(1, lanes));
        full = false;
    }

    void beginTurn() {
        turnStart = chunks.bytes();
    }

    boolean isFull() {
        return full || wholeBytes >= MAX_WHOLE_BYTES;
    }

    boolean isEmpty() {
        return bytes() == 0 && failures.isEmpty() && skips.isEmpty();
    }

    /** The first chunk is taken whatever its size, unless the response is to be small. */
    boolean offer(ByteBuf buffer, int chunk) {
        int length = Entry.length(buffer, chunk);
        full = bytes() + length > (bytes() > 0 ? maxBytes : firstChunkBytes);
        int taken = chunks.bytes() - turnStart;
        if (full || taken >= turnBytes || (taken > 0 && length > laneBytes - taken)) {
            return false;
        }
        chunks.add(buffer, chunk, length);
        return true;
    }

    /** Passes over an aborted chunk. That is work too, so there is a limit to it. */
    boolean skip(long laneId, long nextOffset, int chunkBytes) {
        full = skippedBytes >= MAX_SKIPPED_BYTES;
        if (full) {
            return false;
        }
        skippedBytes += chunkBytes;
        if (!skips.isEmpty() && skips.get(skips.size() - 1).laneId() == laneId) {
            skips.remove(skips.size() - 1);
        }
        skips.add(new Fetch.Skip(laneId, nextOffset));
        return true;
    }

    /** Takes all of a read without a copy, or none of it. */
    boolean offerWhole(ByteBuf read) {
        int length = read.readableBytes();
        if (read.readerIndex() > 0 || length < MIN_WHOLE_BYTES || length > laneBytes || bytes() + length > maxBytes) {
            return false;
        }
        wholeReads.add(read.retainedSlice());
        wholeBytes += length;
        return true;
    }

    /** Keeps {@code source} alive until its chunks have been copied. */
    void hold(ByteBuf source) {
        sources.add(source.retain());
    }

    void mark(Lane lane) {
        marks.add(new Fetch.Mark(lane.id(), lane.startOffset(), lane.stableOffset(), lane.durableOffset()));
    }

    void addFailure(Fetch.LaneFailure failure) {
        failures.add(failure);
    }

    void send(Reply<Fetch.Result> reply) {
        Fetch.Result result = new Fetch.Result(List.copyOf(failures), List.copyOf(skips), List.copyOf(marks));
        int bytes = bytes();
        List<ByteBuf> parts = new ArrayList<>(wholeReads);
        if (chunks.bytes() > 0) {
            parts.add(chunks.copy());
        }
        wholeReads.clear();
        wholeBytes = 0;
        failures.clear();
        skips.clear();
        marks.clear();
        skippedBytes = 0;
        sources.forEach(ByteBuf::release);
        sources.clear();
        FairBudget charged = budget;
        charged.add(bytes);
        core.meters().fetchedBytes.increment(bytes);
        Runnable giveBack = () -> core.loop().execute(() -> charged.add(-bytes));
        reply.ok(result, bytes == 0 ? Unpooled.EMPTY_BUFFER : new WatchedPayload(parts, giveBack));
    }

    private int bytes() {
        return wholeBytes + chunks.bytes();
    }
}
