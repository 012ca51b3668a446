package io.braid.internal.flink.source;

import java.util.List;

/**
 * What the enumerator keeps in a checkpoint.
 *
 * @param unassigned the splits that no reader has yet
 */
public record EnumeratorState(Discovered discovered, List<LaneSplit> unassigned) {
    public static final EnumeratorState INITIAL = new EnumeratorState(Discovered.NOTHING, List.of());
}
