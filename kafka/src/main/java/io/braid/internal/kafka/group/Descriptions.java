package io.braid.internal.kafka.group;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.jspecify.annotations.Nullable;

/** Describes a consumer group in the terms of either protocol, on its log's core. */
final class Descriptions {
    private static final String EMPTY = "Empty";
    private static final String STABLE = "Stable";
    private static final byte OF_NEWER_PROTOCOL = 1;

    private Descriptions() {}

    static ListGroupsResponseData.ListedGroup listed(KafkaGroups groups, String name) {
        Group group = groups.get(name);
        boolean hasNatives = groups.lodging().hasNativeMembers(name);
        Head head = hasNatives ? Head.NONE : groups.head(name);
        return new ListGroupsResponseData.ListedGroup()
                .setGroupId(name)
                .setGroupType(head.type().name().toLowerCase(Locale.ROOT))
                .setProtocolType(hasNatives ? ConsumerProtocol.PROTOCOL_TYPE : head.protocolType())
                .setGroupState(group != null ? group.state() : hasNatives ? STABLE : EMPTY);
    }

    /** Null unless it is a classic consumer group. One with native members passes for that. */
    static DescribeGroupsResponseData.@Nullable DescribedGroup classic(KafkaGroups groups, String name) {
        if (groups.get(name) instanceof ClassicGroup group) {
            return group.describe();
        }
        if (groups.lodging().hasNativeMembers(name)) {
            return new DescribeGroupsResponseData.DescribedGroup()
                    .setGroupState(STABLE)
                    .setProtocolType(ConsumerProtocol.PROTOCOL_TYPE)
                    .setProtocolData("braid")
                    .setMembers(groups.lodging().stored(name).members().stream()
                            .map(member -> new DescribeGroupsResponseData.DescribedGroupMember()
                                    .setMemberId(Long.toString(member.memberId()))
                                    .setClientId(member.name()))
                            .toList());
        }
        Head head = groups.head(name);
        return groups.exists(name) && head.type() == Head.Type.CLASSIC
                ? new DescribeGroupsResponseData.DescribedGroup()
                        .setGroupState(EMPTY)
                        .setProtocolType(head.protocolType())
                : null;
    }

    /** Null unless it is of the newer protocol. */
    static ConsumerGroupDescribeResponseData.@Nullable DescribedGroup assigned(
            KafkaGroups groups, String name, long clusterBits, Predicate<String> seen) {
        if (groups.get(name) instanceof AssignedGroup group) {
            return group.describe(clusterBits, seen);
        }
        Head head = groups.head(name);
        return head.type() == Head.Type.CONSUMER && !groups.lodging().hasNativeMembers(name)
                ? new ConsumerGroupDescribeResponseData.DescribedGroup()
                        .setGroupState(EMPTY)
                        .setGroupEpoch(head.epoch())
                        .setAssignmentEpoch(head.epoch())
                        .setAssignorName(head.protocol())
                : null;
    }

    static ConsumerGroupDescribeResponseData.Member of(
            AssignedMember member, Map<Long, String> names, long clusterBits) {
        AssignedMember.Wishes wishes = member.wishes;
        return new ConsumerGroupDescribeResponseData.Member()
                .setMemberId(member.identity.memberId())
                .setInstanceId(member.identity.instanceIdOrNull())
                .setRackId(wishes.rack().isEmpty() ? null : wishes.rack())
                .setMemberEpoch(member.epoch)
                .setClientId(member.identity.clientId())
                .setClientHost(member.identity.host())
                .setSubscribedTopicNames(wishes.topics())
                .setSubscribedTopicRegex(wishes.regex())
                .setAssignment(of(member.assigned, names, clusterBits))
                .setTargetAssignment(of(member.target, names, clusterBits))
                .setMemberType(OF_NEWER_PROTOCOL);
    }

    private static ConsumerGroupDescribeResponseData.Assignment of(
            Set<Long> laneIds, Map<Long, String> names, long clusterBits) {
        return new ConsumerGroupDescribeResponseData.Assignment()
                .setTopicPartitions(Beat.byStream(laneIds).entrySet().stream()
                        .filter(stream -> names.containsKey(stream.getKey()))
                        .map(stream -> new ConsumerGroupDescribeResponseData.TopicPartitions()
                                .setTopicId(new Uuid(clusterBits, stream.getKey()))
                                .setTopicName(names.get(stream.getKey()))
                                .setPartitions(stream.getValue()))
                        .toList());
    }
}
