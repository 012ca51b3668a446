package io.braid.flink;

import static java.util.Objects.requireNonNull;

import io.braid.client.Position;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.internal.flink.source.Bound;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Where a {@link BraidSource} starts or stops in each lane. It is looked up once, when the job first runs. */
public final class BraidOffsets {
    private final Bound bound;

    private BraidOffsets(Bound bound) {
        this.bound = bound;
    }

    /** At the oldest record that is kept. Only for a start. */
    public static BraidOffsets earliest() {
        return new BraidOffsets(Bound.of(Bound.Kind.EARLIEST));
    }

    /** After the newest record. */
    public static BraidOffsets latest() {
        return new BraidOffsets(Bound.of(Bound.Kind.LATEST));
    }

    /** At the first record whose timestamp is {@code time} or later, or after the newest when there is none. */
    public static BraidOffsets time(Instant time) {
        return new BraidOffsets(new Bound(Bound.Kind.TIME, Start.time(time).value(), ResetPolicy.EARLIEST, Map.of()));
    }

    /** At the committed positions of the source's consumer group. A lane that has none fails the job. */
    public static BraidOffsets committed() {
        return committed(ResetPolicy.FAIL);
    }

    /** At the committed positions of the source's consumer group, or at {@code fallback} in a lane that has none. */
    public static BraidOffsets committed(ResetPolicy fallback) {
        return new BraidOffsets(new Bound(Bound.Kind.COMMITTED, 0, requireNonNull(fallback, "fallback"), Map.of()));
    }

    /**
     * At these positions. As a start, any other lane is read from its committed position, or else its earliest record.
     * As a stop, any other lane is not read.
     */
    public static BraidOffsets at(Collection<Position> positions) {
        Map<String, Long> offsets = new LinkedHashMap<>();
        for (Position position : positions) {
            if (offsets.put(position.streamLane().toString(), position.offset()) != null) {
                throw new IllegalArgumentException("The lane " + position.streamLane() + " is named twice.");
            }
        }
        return new BraidOffsets(new Bound(Bound.Kind.GIVEN, 0, ResetPolicy.EARLIEST, offsets));
    }

    /** At the ends of the streams, once all are sealed. Discovery goes on until then. Only for a stop. */
    public static BraidOffsets sealed() {
        return new BraidOffsets(Bound.of(Bound.Kind.SEALED));
    }

    Bound bound() {
        return bound;
    }
}
