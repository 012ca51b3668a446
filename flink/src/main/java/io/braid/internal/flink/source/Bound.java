package io.braid.internal.flink.source;

import io.braid.client.ResetPolicy;
import io.braid.client.StreamLane;
import java.io.Serializable;
import java.util.Map;

/**
 * Where a source starts or stops in each lane.
 *
 * @param epochMillis for {@link Kind#TIME}
 * @param fallback for a lane without a committed position
 * @param offsets for {@link Kind#GIVEN}, by {@link StreamLane#toString}
 */
public record Bound(Kind kind, long epochMillis, ResetPolicy fallback, Map<String, Long> offsets)
        implements Serializable {
    /** How the offsets are found. */
    public enum Kind {
        EARLIEST,
        LATEST,
        TIME,
        COMMITTED,
        GIVEN,
        SEALED
    }

    public static Bound of(Kind kind) {
        return new Bound(kind, 0, ResetPolicy.EARLIEST, Map.of());
    }
}
