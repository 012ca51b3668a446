package io.braid.internal.client.member;

import io.braid.client.BraidException;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.Addition;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.List;
import java.util.Map;

/** What the loop tells a member's polling thread, in order. */
sealed interface News {
    record Granted(Map<StreamLane, Holding> lanes, Addition addition) implements News {}

    record Revoked(List<Holding> lanes) implements News {}

    /** Units of work, in shared mode. */
    record Dealt(Map<StreamLane, OffsetRange> ranges, Addition addition) implements News {}

    record Failed(BraidException failure) implements News {}
}
