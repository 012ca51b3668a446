package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.protocol.entry.LaneId;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ConsumerGroupHeartbeatRequest;
import org.jspecify.annotations.Nullable;

/**
 * A heartbeat of the newer protocol, in which a field that is null has not changed.
 *
 * @param clusterBits the first half of every topic id
 */
record Beat(Identity identity, ConsumerGroupHeartbeatRequestData data, long clusterBits, String user) {
    /** The epoch of a static member that has left, and means to come back. */
    static final int AWAY = ConsumerGroupHeartbeatRequest.LEAVE_GROUP_STATIC_MEMBER_EPOCH;

    static ConsumerGroupHeartbeatResponseData refused(Errors error, @Nullable String message) {
        return new ConsumerGroupHeartbeatResponseData()
                .setErrorCode(error.code())
                .setErrorMessage(message);
    }

    /** The partitions of each stream, in order. */
    static Map<Long, List<Integer>> byStream(Collection<Long> laneIds) {
        return laneIds.stream()
                .sorted()
                .collect(Collectors.groupingBy(
                        LaneId::streamId, LinkedHashMap::new, Collectors.mapping(LaneId::index, Collectors.toList())));
    }

    int epoch() {
        return data.memberEpoch();
    }

    boolean joins() {
        return epoch() == 0;
    }

    /** A client says everything when it does not know what has arrived, and then needs to be told everything. */
    boolean isFull() {
        return data.rebalanceTimeoutMs() >= 0
                && data.topicPartitions() != null
                && (data.subscribedTopicNames() != null || data.subscribedTopicRegex() != null);
    }

    /** The lanes that the member says it has. */
    @Nullable
    Set<Long> owned() {
        if (data.topicPartitions() == null) {
            return null;
        }
        Set<Long> laneIds = new HashSet<>();
        data.topicPartitions()
                .forEach(topic -> topic.partitions()
                        .forEach(index -> laneIds.add(LaneId.of(topic.topicId().getLeastSignificantBits(), index))));
        return laneIds;
    }

    /** {@code former} with what has changed. */
    AssignedMember.Wishes applyTo(AssignedMember.Wishes former) {
        return new AssignedMember.Wishes(
                data.subscribedTopicNames() == null
                        ? former.topics()
                        : List.copyOf(new TreeSet<>(data.subscribedTopicNames())),
                requireNonNullElse(data.subscribedTopicRegex(), former.regex()),
                requireNonNullElse(data.serverAssignor(), former.assignor()),
                requireNonNullElse(data.rackId(), former.rack()),
                data.rebalanceTimeoutMs() < 0 ? former.rebalanceMillis() : data.rebalanceTimeoutMs(),
                user);
    }

    ConsumerGroupHeartbeatResponseData.Assignment assignment(Collection<Long> laneIds) {
        ConsumerGroupHeartbeatResponseData.Assignment assignment = new ConsumerGroupHeartbeatResponseData.Assignment();
        byStream(laneIds)
                .forEach((streamId, partitions) -> assignment
                        .topicPartitions()
                        .add(new ConsumerGroupHeartbeatResponseData.TopicPartitions()
                                .setTopicId(new Uuid(clusterBits, streamId))
                                .setPartitions(partitions)));
        return assignment;
    }
}
