package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.HeartbeatRequest;
import org.apache.kafka.common.requests.JoinGroupRequest;
import org.apache.kafka.common.requests.JoinGroupResponse;
import org.apache.kafka.common.requests.LeaveGroupRequest;
import org.apache.kafka.common.requests.LeaveGroupResponse;
import org.apache.kafka.common.requests.SyncGroupRequest;

/** Checks the requests of the classic protocol, and takes them to their consumer groups. */
public final class ClassicCalls {
    private static final int SHORTEST_SESSION_MILLIS = 6000;
    private static final int LONGEST_SESSION_MILLIS = 1_800_000;
    private static final int MAX_PROTOCOLS = 64;
    private static final int MAX_NAME_LENGTH = 255;

    private final Home home;

    public ClassicCalls(Home home) {
        this.home = home;
    }

    public void join(Call call, JoinGroupRequest request) {
        JoinGroupRequestData data = request.data();
        String name = data.groupId();
        short version = call.version();
        ClassicMember.Row row = new ClassicMember.Row(
                Identity.of(call, data.memberId(), data.groupInstanceId()),
                data.sessionTimeoutMs(),
                version == 0 ? data.sessionTimeoutMs() : Math.max(0, data.rebalanceTimeoutMs()),
                data.protocols().stream()
                        .map(protocol -> new ClassicMember.Protocol(protocol.name(), protocol.metadata()))
                        .toList(),
                new byte[0]);
        Consumer<JoinGroupResponseData> respond =
                response -> call.respond(new JoinGroupResponse(response, version).data());
        Errors fault = fault(data, row);
        if (fault != Errors.NONE) {
            respond.accept(ClassicMember.refusedJoin(data.memberId(), fault));
            return;
        }
        home.<JoinGroupResponseData>visit(
                call.allowed(Grant.Action.READ, Grant.Kind.CONSUMER_GROUP),
                name,
                (groups, reply) -> {
                    if (groups.lodging().hasNativeMembers(name) || groups.get(name) instanceof AssignedGroup) {
                        reply.ok(ClassicMember.refusedJoin(data.memberId(), Errors.INCONSISTENT_GROUP_PROTOCOL));
                    } else {
                        groups.join(
                                name,
                                Head.Type.CLASSIC,
                                group -> ((ClassicGroup) group).join(data.protocolType(), row, version, reply));
                    }
                },
                respond,
                error -> respond.accept(ClassicMember.refusedJoin(data.memberId(), error)));
    }

    public void sync(Call call, SyncGroupRequest request) {
        SyncGroupRequestData data = request.data();
        if (!request.areMandatoryProtocolTypeAndNamePresent()) {
            call.fail(Errors.INCONSISTENT_GROUP_PROTOCOL);
            return;
        }
        home.<SyncGroupResponseData>visit(
                call.allowed(Grant.Action.READ, Grant.Kind.CONSUMER_GROUP),
                data.groupId(),
                (groups, reply) -> {
                    if (groups.get(data.groupId()) instanceof ClassicGroup group) {
                        group.sync(data, reply);
                    } else {
                        reply.ok(ClassicMember.refusedSync(Errors.UNKNOWN_MEMBER_ID));
                    }
                },
                call::respond,
                call::fail);
    }

    public void heartbeat(Call call, HeartbeatRequest request) {
        HeartbeatRequestData data = request.data();
        home.<Errors>visit(
                call.allowed(Grant.Action.READ, Grant.Kind.CONSUMER_GROUP),
                data.groupId(),
                (groups, reply) -> reply.ok(
                        groups.get(data.groupId()) instanceof ClassicGroup group
                                ? group.heartbeat(data)
                                : Errors.UNKNOWN_MEMBER_ID),
                error -> call.respond(new HeartbeatResponseData().setErrorCode(error.code())),
                call::fail);
    }

    public void leave(Call call, LeaveGroupRequest request) {
        String name = request.data().groupId();
        home.<List<LeaveGroupResponseData.MemberResponse>>visit(
                call.allowed(Grant.Action.READ, Grant.Kind.CONSUMER_GROUP),
                name,
                (groups, reply) -> reply.ok(request.members().stream()
                        .map(member -> new LeaveGroupResponseData.MemberResponse()
                                .setMemberId(member.memberId())
                                .setGroupInstanceId(member.groupInstanceId())
                                .setErrorCode(leave(groups, name, member).code()))
                        .toList()),
                members -> call.respond(new LeaveGroupResponse(members, Errors.NONE, 0, call.version()).data()),
                call::fail);
    }

    /** An operator may name a static member by its instance id alone, in either protocol. */
    private static Errors leave(KafkaGroups groups, String name, LeaveGroupRequestData.MemberIdentity member) {
        Group group = groups.get(name);
        if (groups.takeId(name, member.memberId())) {
            return Errors.NONE;
        }
        return group == null
                ? Errors.UNKNOWN_MEMBER_ID
                : group.leave(member.memberId(), requireNonNullElse(member.groupInstanceId(), ""));
    }

    private static Errors fault(JoinGroupRequestData data, ClassicMember.Row row) {
        if (data.sessionTimeoutMs() < SHORTEST_SESSION_MILLIS || data.sessionTimeoutMs() > LONGEST_SESSION_MILLIS) {
            return Errors.INVALID_SESSION_TIMEOUT;
        }
        if (data.protocolType().isEmpty() || row.protocols().isEmpty()) {
            return Errors.INCONSISTENT_GROUP_PROTOCOL;
        }
        boolean modest = row.protocols().size() <= MAX_PROTOCOLS
                && data.protocolType().length() <= MAX_NAME_LENGTH
                && row.identity().instanceId().length() <= MAX_NAME_LENGTH;
        return modest ? Errors.NONE : Errors.INVALID_REQUEST;
    }
}
