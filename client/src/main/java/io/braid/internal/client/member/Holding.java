package io.braid.internal.client.member;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.MemberHeartbeat;
import java.util.concurrent.CompletableFuture;

/** A lane from one grant until its release. The same lane granted again is another holding. */
final class Holding {
    final MemberHeartbeat.Grant grant;

    /** The offset that was last sent to be committed. Like {@link #commit}, it is the polling thread's. */
    long sentOffset;

    CompletableFuture<?> commit = CompletableFuture.completedFuture(null);

    Holding(MemberHeartbeat.Grant grant) {
        this.grant = grant;
        this.sentOffset = Math.max(0, grant.offset());
    }

    long laneId() {
        return grant.laneId();
    }

    long streamId() {
        return LaneId.streamId(grant.laneId());
    }

    boolean isCommittedAt(long offset) {
        return offset == sentOffset && commit.isDone() && !commit.isCompletedExceptionally();
    }
}
