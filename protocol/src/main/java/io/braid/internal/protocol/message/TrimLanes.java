package io.braid.internal.protocol.message;

/**
 * Raises the start offsets of lanes, and drops their earlier spans. The answer comes when that is durable. An offset at
 * or below the start changes nothing. One past a lane's end is refused with {@link ErrorCode#OFFSET_OUT_OF_RANGE}, and
 * one that another log has with {@link ErrorCode#LANE_MOVED}.
 */
public record TrimLanes(int logId, long[] laneIds, long[] offsets) implements Request<FindOffsets.Result> {}
