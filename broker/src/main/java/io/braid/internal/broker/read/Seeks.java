package io.braid.internal.broker.read;

import io.braid.internal.broker.core.FairBudget;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Runs the searches for single chunks that requests need, a few per request at a time, within the read-ahead budget.
 */
final class Seeks {
    private static final int CONCURRENT_SEARCHES = 16;

    private final History history;
    private final FairBudget budget;
    private final Set<Batch> running = new LinkedHashSet<>();

    Seeks(History history) {
        this.history = history;
        this.budget = history.tenure().core().readAhead();
        history.tenure().onEnd(() -> running.forEach(Batch::abandon));
    }

    /**
     * Gives {@code item} each number below {@code count}, for which it may {@link Batch#seek} once, and runs
     * {@code then} when all have ended. Should the tenure end first, {@code request} fails.
     */
    void run(int count, ObjIntConsumer<Batch> item, Runnable then, Reply<?> request) {
        Batch batch = new Batch(count, item, then, request);
        running.add(batch);
        batch.advance();
    }

    /** The searches of one request. */
    final class Batch {
        private final int count;
        private final ObjIntConsumer<Batch> item;
        private final Runnable then;
        private final Reply<?> request;
        private final Runnable retry = history.tenure().guard(this::advance);
        private int next;
        private int searching;
        private long heldBytes;

        private Batch(int count, ObjIntConsumer<Batch> item, Runnable then, Reply<?> request) {
            this.count = count;
            this.item = item;
            this.then = then;
            this.request = request;
        }

        /** {@code onChunk} borrows the chunk, which is empty when the lane has no such one. */
        void seek(Lane lane, Target target, Consumer<ByteBuf> onChunk, Consumer<Failure> onFailure) {
            int reserved = lane.largestChunkBytes();
            searching++;
            hold(reserved);
            Reply<LaneSearch.Found> reply = Reply.withPayload(
                    (found, chunk) -> {
                        onChunk.accept(chunk);
                        chunk.release();
                        searched(reserved);
                    },
                    failure -> {
                        onFailure.accept(failure);
                        searched(reserved);
                    });
            new LaneSearch(history, lane, target, 1, reply).run(LaneSearch.UNKNOWN_PLACE);
        }

        private void advance() {
            while (next < count && searching < CONCURRENT_SEARCHES) {
                if (!budget.admits(retry)) {
                    return;
                }
                item.accept(this, next++);
            }
            if (searching == 0 && running.remove(this)) {
                then.run();
            }
        }

        private void abandon() {
            budget.add(-heldBytes);
            request.fail(Tenure.notOwner(history.tenure().logId()));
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
