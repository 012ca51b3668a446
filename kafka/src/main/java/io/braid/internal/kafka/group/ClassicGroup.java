package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.JoinGroupRequest;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group in the classic protocol. In a rebalance all members join again, and one of them, the leader, then
 * sends everyone's assignment. What members say and are assigned is passed on as bytes.
 */
final class ClassicGroup implements Group {
    private static final short FIRST_TO_SKIP_ASSIGNMENT = 9;

    private enum State {
        JOINING,
        SYNCING,
        STABLE
    }

    private final KafkaGroups groups;
    private final String name;
    private final Notes notes;
    private final Members<ClassicMember> members = new Members<>(member -> member.row.identity());

    /** Ends the joining, or the time for asking for assignments. */
    private final Session deadline;

    private State state = State.STABLE;
    private int generation;
    private String protocolType;
    private String protocol;
    private String leader;

    /** Set while a new consumer group waits for more members. Each that comes puts it off. */
    private @Nullable Session gathering;

    ClassicGroup(KafkaGroups groups, String name) {
        this.groups = groups;
        this.name = name;
        this.notes = new Notes(groups.lodging(), name);
        Head head = notes.head();
        generation = head.epoch();
        protocolType = head.protocolType();
        protocol = head.protocol();
        leader = head.leader();
        notes.members(ClassicMember.Row.class).forEach(this::add);
        deadline = new Session(groups.tenure(), rebalanceMillis(), this::onDeadline);
        if (!head.stable() && !members.isEmpty()) {
            state = State.JOINING;
        }
    }

    @Override
    public String state() {
        return switch (state) {
            case JOINING -> "PreparingRebalance";
            case SYNCING -> "CompletingRebalance";
            case STABLE -> "Stable";
        };
    }

    @Override
    public List<MemberRow> members() {
        return members.rows(member -> member.row.sessionMillis());
    }

    /** In a rebalance, what the members say and have is left out. */
    DescribeGroupsResponseData.DescribedGroup describe() {
        boolean stable = state == State.STABLE;
        return new DescribeGroupsResponseData.DescribedGroup()
                .setGroupState(state())
                .setProtocolType(protocolType)
                .setProtocolData(stable ? protocol : "")
                .setMembers(members.all().stream()
                        .map(member -> new DescribeGroupsResponseData.DescribedGroupMember()
                                .setMemberId(member.id())
                                .setGroupInstanceId(member.row.identity().instanceIdOrNull())
                                .setClientId(member.row.identity().clientId())
                                .setClientHost(member.row.identity().host())
                                .setMemberMetadata(stable ? member.row.metadata(protocol) : new byte[0])
                                .setMemberAssignment(stable ? member.row.assignment() : new byte[0]))
                        .toList());
    }

    void join(String type, ClassicMember.Row row, short version, Reply<JoinGroupResponseData> reply) {
        Identity who = row.identity();
        boolean newcomer = who.memberId().isEmpty();
        ClassicMember known = newcomer ? members.ofInstance(who.instanceId()) : members.find(who.memberId());
        Errors fault = newcomer || (!who.isStatic() && groups.takeId(name, who.memberId()))
                ? Errors.NONE
                : members.fault(who.memberId(), who.instanceId());
        if (fault == Errors.NONE) {
            fault = admissionFault(type, row, known);
        }
        if (fault != Errors.NONE) {
            reply.ok(ClassicMember.refusedJoin(who.memberId(), fault));
        } else if (!newcomer && known != null) {
            rejoin(known, row.with(known.row.identity()).with(known.row.assignment()), reply);
        } else {
            Identity given =
                    newcomer ? who.withNewId(groups.tenure().core().loop().random()) : who;
            if (known != null) {
                replace(known, row.with(given).with(known.row.assignment()), version, reply);
            } else if (newcomer && !who.isStatic() && JoinGroupRequest.requiresKnownMemberId(version)) {
                groups.offerId(name, given.memberId());
                reply.ok(ClassicMember.refusedJoin(given.memberId(), Errors.MEMBER_ID_REQUIRED));
            } else {
                admit(type, row.with(given), reply);
            }
        }
    }

    void sync(SyncGroupRequestData request, Reply<SyncGroupResponseData> reply) {
        Errors fault = fault(request.memberId(), request.groupInstanceId(), request.generationId());
        if (fault == Errors.NONE
                && (!requireNonNullElse(request.protocolType(), protocolType).equals(protocolType)
                        || !requireNonNullElse(request.protocolName(), protocol).equals(protocol))) {
            fault = Errors.INCONSISTENT_GROUP_PROTOCOL;
        }
        if (fault != Errors.NONE || state == State.JOINING) {
            reply.ok(ClassicMember.refusedSync(fault != Errors.NONE ? fault : Errors.REBALANCE_IN_PROGRESS));
            return;
        }
        ClassicMember member = members.get(request.memberId());
        member.synced = true;
        member.awaitSync(reply);
        if (state == State.STABLE) {
            tellAssignment(member);
        } else if (member.id().equals(leader)) {
            assign(request.assignments());
        }
    }

    Errors heartbeat(HeartbeatRequestData request) {
        Errors fault = fault(request.memberId(), request.groupInstanceId(), request.generationId());
        return fault == Errors.NONE && state == State.JOINING ? Errors.REBALANCE_IN_PROGRESS : fault;
    }

    @Override
    public Errors leave(String memberId, String instanceId) {
        return members.leave(memberId, instanceId, member -> remove(List.of(member)));
    }

    @Override
    public Errors commitFault(Committer committer, List<OffsetRange> offsets) {
        if (committer.isAnonymous()) {
            return committer.transactional() ? Errors.NONE : Errors.UNKNOWN_MEMBER_ID;
        }
        Errors fault = fault(committer.memberId(), committer.instanceId(), committer.epoch());
        return fault == Errors.NONE && state == State.SYNCING && !committer.transactional()
                ? Errors.REBALANCE_IN_PROGRESS
                : fault;
    }

    @Override
    public @Nullable Set<String> subscribedTopics() {
        return protocolType.equals(ConsumerProtocol.PROTOCOL_TYPE) ? ClassicProtocols.subscribedTopics(rows()) : null;
    }

    @Override
    public void close() {
        deadline.cancel();
        endGathering();
        members.all().forEach(member -> member.dismiss(Errors.NOT_COORDINATOR));
    }

    /** A member of this generation that is heard from stays alive. */
    private Errors fault(String memberId, @Nullable String instanceId, int itsGeneration) {
        Errors fault = members.fault(memberId, instanceId);
        if (fault != Errors.NONE || itsGeneration != generation) {
            return fault != Errors.NONE ? fault : Errors.ILLEGAL_GENERATION;
        }
        ClassicMember member = members.get(memberId);
        member.session.renew(member.row.sessionMillis());
        return Errors.NONE;
    }

    private Errors admissionFault(String type, ClassicMember.Row row, @Nullable ClassicMember known) {
        List<ClassicMember.Row> with = new ArrayList<>(List.of(row));
        members.all().stream().filter(member -> member != known).forEach(member -> with.add(member.row));
        if ((!members.isEmpty() && !type.equals(protocolType))
                || ClassicProtocols.common(with).isEmpty()) {
            return Errors.INCONSISTENT_GROUP_PROTOCOL;
        }
        if (known == null) {
            return members.isFull()
                    ? Errors.GROUP_MAX_SIZE_REACHED
                    : notes.refusal(row.identity().memberId(), row);
        }
        return notes.refusal(known.id(), row.with(known.row.assignment()));
    }

    private void admit(String type, ClassicMember.Row row, Reply<JoinGroupResponseData> reply) {
        int delayMillis = (int) groups.rebalanceDelay().toMillis();
        if (gathering != null) {
            gathering.renew(delayMillis);
        } else if (members.isEmpty() && delayMillis > 0) {
            gathering = new Session(groups.tenure(), delayMillis, () -> {
                endGathering();
                rebalance();
            });
        }
        protocolType = type;
        notes.put(row.identity().memberId(), row);
        add(row).awaitJoin(reply);
        rebalance();
    }

    /** A member that only missed its answer gets it again. The leader joins to have the assignment made anew. */
    private void rejoin(ClassicMember member, ClassicMember.Row row, Reply<JoinGroupResponseData> reply) {
        boolean same = member.row.hasProtocolsOf(row);
        member.awaitJoin(reply);
        if (same
                && (state == State.SYNCING
                        || (state == State.STABLE && !member.id().equals(leader)))) {
            member.endJoin(joined(member));
        } else {
            member.row = row;
            notes.put(member.id(), row);
            rebalance();
        }
    }

    /** A static member has restarted. It takes over what it had, without a rebalance if that can be. */
    private void replace(
            ClassicMember former, ClassicMember.Row row, short version, Reply<JoinGroupResponseData> reply) {
        drop(former, Errors.FENCED_INSTANCE_ID);
        ClassicMember member = add(row);
        notes.put(member.id(), row);
        member.awaitJoin(reply);
        String formerLeader = leader;
        leader = former.id().equals(leader) ? member.id() : leader;
        if (state != State.STABLE || !ClassicProtocols.elect(rows()).equals(protocol)) {
            rebalance();
            return;
        }
        save();
        JoinGroupResponseData response = joined(member);
        member.endJoin(
                version >= FIRST_TO_SKIP_ASSIGNMENT
                        ? response.setSkipAssignment(member.id().equals(leader))
                        : response.setLeader(formerLeader).setMembers(List.of()));
    }

    /** Starts a rebalance unless one is at that stage, and ends the joining if all are there. */
    private void rebalance() {
        if (state != State.JOINING) {
            state = State.JOINING;
            deadline.renew(rebalanceMillis());
            members.all().forEach(member -> member.endSync(ClassicMember.refusedSync(Errors.REBALANCE_IN_PROGRESS)));
        }
        if (gathering == null && members.all().stream().allMatch(ClassicMember::isJoining)) {
            beginGeneration();
        } else {
            save();
        }
    }

    private void beginGeneration() {
        state = State.SYNCING;
        generation++;
        protocol = ClassicProtocols.elect(rows());
        ClassicMember former = members.find(leader);
        if (former == null || !former.isJoining()) {
            leader = members.all().stream()
                    .filter(ClassicMember::isJoining)
                    .findFirst()
                    .orElseThrow()
                    .id();
        }
        save();
        deadline.renew(rebalanceMillis());
        for (ClassicMember member : members.all()) {
            member.synced = false;
            member.endJoin(joined(member));
        }
    }

    private void assign(List<SyncGroupRequestData.SyncGroupRequestAssignment> assignments) {
        Map<String, byte[]> byMember = new HashMap<>();
        assignments.forEach(each -> byMember.put(each.memberId(), each.assignment()));
        Function<ClassicMember, byte[]> given = member -> byMember.getOrDefault(member.id(), new byte[0]);
        Errors fault = notes.refusal(members.all().stream()
                .mapToLong(member -> (long) given.apply(member).length - member.row.assignment().length)
                .sum());
        if (fault != Errors.NONE) {
            members.all().forEach(member -> member.endSync(ClassicMember.refusedSync(fault)));
            rebalance();
            return;
        }
        for (ClassicMember member : members.all()) {
            member.row = member.row.with(given.apply(member));
            notes.put(member.id(), member.row);
        }
        state = State.STABLE;
        save();
        members.all().forEach(this::tellAssignment);
    }

    /** A static member that is late keeps its place until its session ends. */
    private void onDeadline() {
        if (state != State.JOINING) {
            List<ClassicMember> silent =
                    members.all().stream().filter(member -> !member.synced).toList();
            if (!silent.isEmpty()) {
                remove(silent);
            }
            return;
        }
        endGathering();
        members.all().stream()
                .filter(member -> !member.isJoining() && !member.row.identity().isStatic())
                .toList()
                .forEach(member -> drop(member, Errors.UNKNOWN_MEMBER_ID));
        if (members.all().stream().anyMatch(ClassicMember::isJoining)) {
            beginGeneration();
        } else {
            deadline.renew(Math.max(1000, rebalanceMillis()));
            remove(List.of());
        }
    }

    private void remove(List<ClassicMember> gone) {
        gone.forEach(member -> drop(member, Errors.UNKNOWN_MEMBER_ID));
        if (members.isEmpty()) {
            notes.put(new Head(Head.Type.CLASSIC, generation + 1, protocolType, "", "", true));
            notes.write();
            groups.onEmpty(name);
        } else {
            rebalance();
        }
    }

    private ClassicMember add(ClassicMember.Row row) {
        ClassicMember member = new ClassicMember(row, groups.tenure(), expired -> remove(List.of(expired)));
        members.add(member);
        return member;
    }

    private void drop(ClassicMember member, Errors error) {
        members.remove(member);
        notes.remove(member.id());
        member.dismiss(error);
    }

    private JoinGroupResponseData joined(ClassicMember member) {
        return new JoinGroupResponseData()
                .setGenerationId(generation)
                .setProtocolType(protocolType)
                .setProtocolName(protocol)
                .setLeader(leader)
                .setMemberId(member.id())
                .setMembers(member.id().equals(leader) ? ClassicProtocols.forLeader(rows(), protocol) : List.of());
    }

    private void tellAssignment(ClassicMember member) {
        member.endSync(new SyncGroupResponseData()
                .setProtocolType(protocolType)
                .setProtocolName(protocol)
                .setAssignment(member.row.assignment()));
    }

    private void save() {
        notes.put(new Head(Head.Type.CLASSIC, generation, protocolType, protocol, leader, state == State.STABLE));
        notes.write();
    }

    private void endGathering() {
        if (gathering != null) {
            gathering.cancel();
            gathering = null;
        }
    }

    private List<ClassicMember.Row> rows() {
        return members.all().stream().map(member -> member.row).toList();
    }

    private int rebalanceMillis() {
        return members.all().stream()
                .mapToInt(member -> member.row.rebalanceMillis())
                .max()
                .orElse(0);
    }
}
