package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Gather;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/**
 * One response being filled, lane by lane. It copies its chunks, so that a consumer that is slow to read never keeps
 * segments from eviction.
 */
final class FetchResponse {
    /** Lanes share a response in turns of at least this much. */
    private static final int MIN_TURN_BYTES = 128 << 10;

    private final Core core;
    private final Gather chunks;
    private final List<Fetch.LaneFailure> failures = new ArrayList<>();
    private final List<ByteBuf> sources = new ArrayList<>();
    private int maxBytes;
    private int turnBytes;
    private int turnStart;
    private boolean full;

    FetchResponse(Core core) {
        this.core = core;
        this.chunks = new Gather(core.loop().allocator());
    }

    void begin(int limitBytes, int lanes) {
        maxBytes = limitBytes;
        turnBytes = Math.max(MIN_TURN_BYTES, limitBytes / Math.max(1, lanes));
        full = false;
    }

    void beginTurn() {
        turnStart = chunks.bytes();
    }

    boolean isFull() {
        return full;
    }

    boolean isEmpty() {
        return chunks.bytes() == 0 && failures.isEmpty();
    }

    /** The first chunk is taken whatever its size. */
    boolean offer(ByteBuf buffer, int chunk) {
        int length = Entry.length(buffer, chunk);
        full = chunks.bytes() > 0 && chunks.bytes() + length > maxBytes;
        if (full || chunks.bytes() - turnStart >= turnBytes) {
            return false;
        }
        chunks.add(buffer, chunk, length);
        return true;
    }

    /** Keeps {@code source} alive until its chunks have been copied. */
    void hold(ByteBuf source) {
        sources.add(source.retain());
    }

    void addFailure(long laneId, Failure failure, long resumeOffset) {
        failures.add(new Fetch.LaneFailure(laneId, failure, resumeOffset));
    }

    void send(Reply<Fetch.Result> reply) {
        Fetch.Result result = new Fetch.Result(List.copyOf(failures));
        ByteBuf payload = chunks.copy();
        failures.clear();
        sources.forEach(ByteBuf::release);
        sources.clear();
        int bytes = payload.readableBytes();
        core.responses().add(bytes);
        Runnable giveBack = () -> core.loop().execute(() -> core.responses().add(-bytes));
        reply.ok(result, bytes == 0 ? payload : new WatchedPayload(payload, giveBack));
    }
}
