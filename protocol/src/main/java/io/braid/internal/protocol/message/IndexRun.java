package io.braid.internal.protocol.message;

/**
 * A sealed segment beside a log's chain, whose {@link io.braid.internal.protocol.entry.Pointer pointers} say where the
 * lanes are between two places. It is replicated and repaired like a link. It can be built again, so one that no
 * replica has any more is dropped, and is no loss.
 *
 * @param level 1 points at links, and each higher one at runs of the level below
 */
public record IndexRun(VirtualSegment segment, int level, long firstPlace, long lastPlace) {}
