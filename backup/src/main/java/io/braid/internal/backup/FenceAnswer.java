package io.braid.internal.backup;

import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers what a {@link Fence} reports of each replica, and replies after the last. */
final class FenceAnswer {

    private final Fence.Replica[] replicas;
    private final Reply<Fence.Result> reply;
    private int missing;

    FenceAnswer(int count, Reply<Fence.Result> reply) {
        this.replicas = new Fence.Replica[count];
        this.reply = reply;
        this.missing = count;
        replyIfComplete();
    }

    void set(int slot, @Nullable Replica replica, int syncedLength, Fence.Trust trust) {
        SegmentStart start = replica == null || syncedLength == 0 ? null : replica.start();
        replicas[slot] = start == null
                ? new Fence.Replica(0, 0, 0, trust)
                : new Fence.Replica(syncedLength, start.predecessorId(), start.predecessorLength(), trust);
        missing--;
        replyIfComplete();
    }

    private void replyIfComplete() {
        if (missing == 0) {
            reply.ok(new Fence.Result(List.of(replicas)));
        }
    }
}
