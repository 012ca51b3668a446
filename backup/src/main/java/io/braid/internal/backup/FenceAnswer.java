package io.braid.internal.backup;

import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers what a {@link Fence} reports of each replica, and replies once: after the last, or at the first failure. */
final class FenceAnswer {
    private static final Fence.Replica ABSENT = new Fence.Replica(0, 0, 0);

    private final Fence.Replica[] replicas;
    private final Reply<Fence.Result> reply;
    private int missing;
    private boolean failed;

    FenceAnswer(int count, Reply<Fence.Result> reply) {
        this.replicas = new Fence.Replica[count];
        this.reply = reply;
        this.missing = count;
        replyIfComplete();
    }

    void set(int slot, @Nullable Replica replica, int syncedLength) {
        SegmentStart start = replica == null || syncedLength == 0 ? null : replica.start();
        replicas[slot] = start == null
                ? ABSENT
                : new Fence.Replica(syncedLength, start.predecessorId(), start.predecessorLength());
        missing--;
        replyIfComplete();
    }

    void fail(Failure failure) {
        if (!failed) {
            failed = true;
            reply.fail(failure);
        }
    }

    private void replyIfComplete() {
        if (missing == 0) {
            reply.ok(new Fence.Result(List.of(replicas)));
        }
    }
}
