package io.braid.internal.protocol.message;
import java.util.List;

/**
 * Asks for a consumer group's members, and a page of its lanes after {@code afterLaneId}. Some may be of deleted streams.
 *
 * @param stable whether to fail with {@link ErrorCode#UNAVAILABLE} while a transaction may yet change the offsets
 */
public record DescribeConsumerGroup(int logId, String consumerGroup, long afterLaneId, boolean stable)
        implements ConsumerGroupRequest<DescribeConsumerGroup.Result> {
    public record Result(boolean exists, List<MemberRow> members, List<LaneRow> lanes, boolean more) {}

    /**
     * A lane that has an offset or a subscriber.
     *
     * @param offset or {@link MemberHeartbeat.Grant#NO_OFFSET}
     * @param finishedAhead how many offsets past that have been finished in shared mode
     * @param memberId of its holder, or 0
     */
    public record LaneRow(String stream, long laneId, long offset, long finishedAhead, long memberId) {}
}
