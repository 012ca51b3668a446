package io.braid.internal.broker.consumergroup;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A lane in a consumer group. It passes to its intended member only when its holder has let go, or has timed out. */
final class Seat {
    /** A stream that members subscribe to. */
    static final class Subscribed {
        final String name;
        final BitSet memberSlots = new BitSet();
        int lanes;

        Subscribed(String name) {
            this.name = name;
        }
    }

    final long laneId;

    /** Null when nobody wants the lane, and only its holder keeps the seat. */
    @Nullable
    Subscribed stream;

    @Nullable
    Member holder;

    @Nullable
    Member intended;

    Seat(long laneId) {
        this.laneId = laneId;
    }

    boolean suits(Member member) {
        return member.offeredAll && stream != null && stream.memberSlots.get(member.slot);
    }
}
