package io.braid.internal.kafka.group;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.jspecify.annotations.Nullable;

/** What follows from the protocols that the members of a classic consumer group offer. */
final class ClassicProtocols {
    private ClassicProtocols() {}

    /** Those that all have, as the first member ranks them. */
    static Set<String> common(List<ClassicMember.Row> members) {
        Set<String> common = new LinkedHashSet<>(members.get(0).protocolNames().toList());
        members.forEach(member -> common.retainAll(member.protocolNames().toList()));
        return common;
    }

    /** Each member votes for its favourite among the common ones. */
    static String elect(List<ClassicMember.Row> members) {
        Map<String, Integer> votes = new LinkedHashMap<>();
        common(members).forEach(name -> votes.put(name, 0));
        members.forEach(member -> member.protocolNames()
                .filter(votes::containsKey)
                .limit(1)
                .forEach(name -> votes.merge(name, 1, Integer::sum)));
        return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    static List<JoinGroupResponseData.JoinGroupResponseMember> forLeader(
            List<ClassicMember.Row> members, String protocol) {
        return members.stream()
                .map(member -> new JoinGroupResponseData.JoinGroupResponseMember()
                        .setMemberId(member.identity().memberId())
                        .setGroupInstanceId(member.identity().instanceIdOrNull())
                        .setMetadata(member.metadata(protocol)))
                .toList();
    }

    /** Of consumers. Each version of their metadata starts as the first does. Null when some is not of that form. */
    static @Nullable Set<String> subscribedTopics(List<ClassicMember.Row> members) {
        Set<String> topics = new HashSet<>();
        try {
            for (ClassicMember.Row member : members) {
                ByteBuffer metadata =
                        ByteBuffer.wrap(member.protocols().get(0).metadata()).position(Short.BYTES);
                topics.addAll(new ConsumerProtocolSubscription(new ByteBufferAccessor(metadata), (short) 0).topics());
            }
        } catch (RuntimeException e) {
            return null;
        }
        return topics;
    }
}
