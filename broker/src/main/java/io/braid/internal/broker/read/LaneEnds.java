package io.braid.internal.broker.read;

import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import org.jspecify.annotations.Nullable;

/** Where a log's span of a lane ends is not always where the lane does. */
final class LaneEnds {
    /** The lane's release may be committed already, and its next log may have taken more. */
    static final Failure MOVING = ErrorCode.UNAVAILABLE.because("The lane is moving to another log.");

    private LaneEnds() {}

    /** Why even the proven owner cannot say that the lane ends at its durable offset, or null when it can. */
    static @Nullable Failure doubt(Lane lane) {
        if (lane.hasMoved()) {
            return Lanes.MOVED;
        }
        return lane.isStopped() ? MOVING : null;
    }
}
