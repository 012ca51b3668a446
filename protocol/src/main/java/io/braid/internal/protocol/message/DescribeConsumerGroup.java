package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Asks for a consumer group's members, and a page of its lanes after {@code afterLaneId}. Some may be of deleted
 * streams.
 */
public record DescribeConsumerGroup(int logId, String consumerGroup, long afterLaneId)
        implements ConsumerGroupRequest<DescribeConsumerGroup.Result> {
    public record Result(boolean exists, List<MemberRow> members, List<LaneRow> lanes, boolean more) {}

    /**
     * A lane that has an offset, may get one from a transaction, or has a subscriber.
     *
     * @param offset or {@link MemberHeartbeat.Grant#NO_OFFSET}
     * @param finishedAhead how many offsets past that have been finished in shared mode
     * @param memberId of its holder, or 0
     * @param pending whether an undecided transaction may yet change the offset
     */
    public record LaneRow(
            String stream, long laneId, long offset, long finishedAhead, long memberId, boolean pending) {}
}
