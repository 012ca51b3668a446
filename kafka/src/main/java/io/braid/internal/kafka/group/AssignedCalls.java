package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.SafePattern;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.ConsumerGroupHeartbeatRequest;

/** Checks the heartbeats of Kafka's newer consumer protocol, and takes them to their consumer groups. */
public final class AssignedCalls {
    private static final int MAX_ID_LENGTH = 255;

    private final Home home;
    private final Cluster cluster;
    private final long clusterBits;

    public AssignedCalls(Home home, Cluster cluster) {
        this.home = home;
        this.cluster = cluster;
        this.clusterBits = Topic.clusterBits(cluster.clusterId());
    }

    public void heartbeat(Call call, ConsumerGroupHeartbeatRequest request) {
        ConsumerGroupHeartbeatRequestData data = request.data();
        ApiError fault = fault(data, call.version());
        if (!call.allowed(Grant.Action.READ, Grant.Kind.CONSUMER_GROUP).test(data.groupId())) {
            fault = new ApiError(Errors.GROUP_AUTHORIZATION_FAILED);
        } else if (data.subscribedTopicNames() != null
                && !data.subscribedTopicNames().stream().allMatch(call.seen(Grant.Kind.STREAM))) {
            fault = new ApiError(Errors.TOPIC_AUTHORIZATION_FAILED);
        }
        if (fault.isFailure()) {
            call.respond(Beat.refused(fault.error(), fault.message()));
            return;
        }
        Identity identity = Identity.of(call, data.memberId(), data.instanceId());
        Beat beat = new Beat(
                data.memberId().isEmpty() ? identity.withNewId(cluster.loop().random()) : identity,
                data,
                clusterBits,
                call.connection().user().name());
        String name = data.groupId();
        home.<ConsumerGroupHeartbeatResponseData>visit(
                call.allowed(Grant.Action.READ, Grant.Kind.CONSUMER_GROUP),
                name,
                (groups, reply) -> {
                    if (groups.lodging().hasNativeMembers(name) || groups.get(name) instanceof ClassicGroup) {
                        reply.ok(Beat.refused(
                                Errors.GROUP_ID_NOT_FOUND,
                                "It has members of another protocol. Stop them all before changing that."));
                    } else if (!groups.exists(name) && !beat.joins()) {
                        reply.ok(Beat.refused(Errors.GROUP_ID_NOT_FOUND, "There is no such consumer group."));
                    } else {
                        groups.join(name, Head.Type.CONSUMER, group -> ((AssignedGroup) group).heartbeat(beat, reply));
                    }
                },
                call::respond,
                call::fail);
    }

    private static ApiError fault(ConsumerGroupHeartbeatRequestData data, short version) {
        int epoch = data.memberEpoch();
        String instanceId = requireNonNullElse(data.instanceId(), "");
        String regex = requireNonNullElse(data.subscribedTopicRegex(), "");
        if (data.groupId().isEmpty()
                || (data.memberId().isEmpty() && (epoch != 0 || version > 0))
                || epoch < Beat.AWAY
                || (epoch == Beat.AWAY && instanceId.isEmpty())
                || Stream.of(data.memberId(), instanceId, requireNonNullElse(data.rackId(), ""))
                        .anyMatch(id -> id.length() > MAX_ID_LENGTH)) {
            return new ApiError(Errors.INVALID_REQUEST, "An id is missing or too long, or the epoch is impossible.");
        }
        if (epoch == 0
                && (data.rebalanceTimeoutMs() < 0
                        || data.topicPartitions() == null
                        || !data.topicPartitions().isEmpty()
                        || (data.subscribedTopicNames() == null && data.subscribedTopicRegex() == null))) {
            return new ApiError(
                    Errors.INVALID_REQUEST, "A member joins with a time-out, a subscription, and no partitions.");
        }
        if (data.serverAssignor() != null && Assignor.named(data.serverAssignor()) == null) {
            return new ApiError(Errors.UNSUPPORTED_ASSIGNOR, "The assignors are uniform and range.");
        }
        return regex.isEmpty() || SafePattern.compile(regex) != null
                ? ApiError.NONE
                : new ApiError(Errors.INVALID_REGULAR_EXPRESSION, "The pattern is not in RE2's syntax, or too large.");
    }
}
