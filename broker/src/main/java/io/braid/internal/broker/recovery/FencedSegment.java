package io.braid.internal.broker.recovery;

import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A segment that was open when its log changed hands, with what each of its replicas holds, in the same order. */
record FencedSegment(VirtualSegment segment, List<Fence.Replica> replicas) {
    /** One writer made all replicas, so each is a prefix of this one. */
    Fence.Replica longest() {
        return Collections.max(replicas, Comparator.comparingInt(Fence.Replica::length));
    }

    /** The backups that hold at least {@code length} bytes. */
    int[] holdersOf(int length) {
        return IntStream.range(0, replicas.size())
                .filter(i -> replicas.get(i).length() >= length)
                .map(i -> segment.replicas()[i])
                .toArray();
    }
}
