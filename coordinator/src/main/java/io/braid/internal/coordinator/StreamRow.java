package io.braid.internal.coordinator;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.wire.MalformedException;

/** The stored form of a {@link PlacedStream}, without its spans. */
record StreamRow(
        String name,
        long id,
        StreamSpec spec,
        long version,
        int[] firstLogIds,
        boolean sealed,
        boolean altered,
        long lastElderProducerId) {
    static StreamRow of(PlacedStream stream) {
        return new StreamRow(
                stream.name,
                stream.id,
                stream.spec,
                stream.version,
                stream.firstLogIds,
                stream.sealed,
                stream.altered,
                stream.lastElderProducerId);
    }

    /** {@code sharedSpec} equals {@link #spec}. */
    PlacedStream toStream(StreamSpec sharedSpec) {
        long lanes = (long) spec.streamlets() * spec.activeGroups();
        if (spec.streamlets() < 1 || lanes < Math.max(1, firstLogIds.length) || lanes > Limits.MAX_LANES_PER_STREAM) {
            throw new MalformedException("a stream has " + lanes + " lanes");
        }
        PlacedStream stream = new PlacedStream(name, id, sharedSpec, version, firstLogIds);
        stream.sealed = sealed;
        stream.altered = altered;
        stream.lastElderProducerId = lastElderProducerId;
        return stream;
    }
}
