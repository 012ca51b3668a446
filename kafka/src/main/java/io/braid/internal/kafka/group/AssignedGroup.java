package io.braid.internal.kafka.group;

import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group in Kafka's newer protocol. The broker works out a target for each member, which each reaches through
 * its own heartbeats. Only what members have is stored; a new owner of the log works the targets out again from that.
 */
final class AssignedGroup implements Group {
    private static final int HEARTBEAT_MILLIS = 2000;

    private final KafkaGroups groups;
    private final String name;
    private final Notes notes;
    private final Members<AssignedMember> members = new Members<>(member -> member.identity);
    private final Set<Long> held = new HashSet<>();
    private final Catalog catalog;
    private int epoch;
    private Assignor assignor = Assignor.UNIFORM;

    /** Whether the targets are older than the members or their topics, and whether the epoch must rise in any case. */
    private boolean outdated = true;

    private boolean regrouped;

    AssignedGroup(KafkaGroups groups, String name) {
        this.groups = groups;
        this.name = name;
        this.notes = new Notes(groups.lodging(), name);
        this.epoch = notes.head().epoch();
        this.catalog = new Catalog(groups.tenure(), this::wishes, () -> outdated = true);
        notes.members(AssignedMember.Row.class).forEach(this::add);
    }

    @Override
    public String state() {
        if (regrouped) {
            return "Assigning";
        }
        return members.all().stream().allMatch(member -> member.isSettledAt(epoch)) ? "Stable" : "Reconciling";
    }

    @Override
    public List<MemberRow> members() {
        return members.rows(member -> AssignedMember.SESSION_MILLIS);
    }

    ConsumerGroupDescribeResponseData.DescribedGroup describe(long clusterBits, Predicate<String> seen) {
        Map<Long, String> names = catalog.names();
        names.values().removeIf(seen.negate());
        return new ConsumerGroupDescribeResponseData.DescribedGroup()
                .setGroupState(state())
                .setGroupEpoch(epoch)
                .setAssignmentEpoch(epoch)
                .setAssignorName(assignor.kafkaName())
                .setMembers(members.all().stream()
                        .map(member -> Descriptions.of(member, names, clusterBits))
                        .toList());
    }

    void heartbeat(Beat beat, Reply<ConsumerGroupHeartbeatResponseData> reply) {
        String memberId = beat.identity().memberId();
        Set<Long> owned = beat.owned();
        Errors fault = beat.joins()
                ? join(beat)
                : members.fault(memberId, beat.identity().instanceId());
        if (fault == Errors.NONE && beat.epoch() > 0) {
            fault = members.get(memberId).mayBeAt(beat.epoch(), owned)
                    ? update(members.get(memberId), beat)
                    : Errors.FENCED_MEMBER_EPOCH;
        }
        if (fault != Errors.NONE) {
            reply.ok(Beat.refused(fault, null));
        } else if (beat.epoch() < 0) {
            leave(members.get(memberId), beat.epoch() == Beat.AWAY);
            reply.ok(new ConsumerGroupHeartbeatResponseData()
                    .setMemberId(memberId)
                    .setMemberEpoch(beat.epoch()));
        } else {
            AssignedMember member = members.get(memberId);
            member.session.renew(AssignedMember.SESSION_MILLIS);
            catalog.whenKnown(() -> reply.ok(advance(member, beat, owned)));
        }
    }

    /** Why the member may not read offsets, or NONE. */
    Errors fetchFault(String memberId, int itsEpoch) {
        AssignedMember member = members.find(memberId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return member.epoch == itsEpoch ? Errors.NONE : Errors.STALE_MEMBER_EPOCH;
    }

    @Override
    public Errors leave(String memberId, String instanceId) {
        return members.leave(memberId, instanceId, this::remove);
    }

    @Override
    public Errors commitFault(Committer committer, List<OffsetRange> offsets) {
        AssignedMember member = members.find(committer.memberId());
        if (member == null) {
            return committer.isAnonymous() && committer.transactional() ? Errors.NONE : Errors.UNKNOWN_MEMBER_ID;
        }
        return member.mayCommit(committer.epoch(), offsets) ? Errors.NONE : Errors.STALE_MEMBER_EPOCH;
    }

    @Override
    public Set<String> subscribedTopics() {
        Set<String> topics = new HashSet<>(catalog.names().values());
        wishes().forEach(wishes -> topics.addAll(wishes.topics()));
        return topics;
    }

    @Override
    public void close() {
        members.all().forEach(AssignedMember::dismiss);
        catalog.close();
    }

    /** A member that joins again, or a static one that comes back, has nothing, and gets what was its own. */
    private Errors join(Beat beat) {
        Identity who = beat.identity();
        AssignedMember sameId = members.find(who.memberId());
        AssignedMember sameInstance = members.ofInstance(who.instanceId());
        if (sameInstance != null && sameInstance != sameId && (sameId != null || sameInstance.epoch != Beat.AWAY)) {
            return Errors.UNRELEASED_INSTANCE_ID;
        }
        AssignedMember former = sameId != null ? sameId : sameInstance;
        AssignedMember.Wishes wishes = beat.applyTo(AssignedMember.Wishes.NONE);
        AssignedMember.Row row = new AssignedMember.Row(
                who,
                wishes,
                0,
                0,
                0,
                former == null ? new long[0] : former.toRow().assigned(),
                new long[0]);
        Errors fault = former == null && members.isFull() ? Errors.GROUP_MAX_SIZE_REACHED : refusal(row);
        if (fault != Errors.NONE) {
            return fault;
        }
        if (former != null) {
            drop(former);
        }
        AssignedMember member = add(row);
        if (former != null && former.wishes.equals(wishes)) {
            member.target = former.target;
        } else {
            regroup();
        }
        save(member);
        return Errors.NONE;
    }

    private Errors update(AssignedMember member, Beat beat) {
        AssignedMember.Wishes former = member.wishes;
        member.wishes = beat.applyTo(former);
        if (member.wishes.equals(former)) {
            return Errors.NONE;
        }
        Errors fault = refusal(member.toRow());
        if (fault != Errors.NONE) {
            member.wishes = former;
            return fault;
        }
        regroup();
        save(member);
        return Errors.NONE;
    }

    private Errors refusal(AssignedMember.Row row) {
        return catalog.hasRoomFor(row.wishes())
                ? notes.refusal(row.identity().memberId(), row)
                : Errors.GROUP_MAX_SIZE_REACHED;
    }

    private ConsumerGroupHeartbeatResponseData advance(AssignedMember member, Beat beat, @Nullable Set<Long> owned) {
        if (groups.tenure().isOver() || members.find(member.identity.memberId()) != member || member.epoch < 0) {
            return Beat.refused(Errors.UNKNOWN_MEMBER_ID, null);
        }
        if (!catalog.isKnown()) {
            if (member.epoch == 0) {
                return Beat.refused(Errors.COORDINATOR_LOAD_IN_PROGRESS, null);
            }
        } else if (catalog.isTooLarge()) {
            // Those who are there go on with what they have.
            if (member.epoch == 0) {
                remove(member);
                return Beat.refused(
                        Errors.GROUP_MAX_SIZE_REACHED, "The consumer group subscribes to too many partitions.");
            }
        } else if (outdated) {
            assign();
        }
        boolean changed = member.reconcile(epoch, held, owned);
        if (changed) {
            save(member);
        }
        return new ConsumerGroupHeartbeatResponseData()
                .setMemberId(member.identity.memberId())
                .setMemberEpoch(member.epoch)
                .setHeartbeatIntervalMs(HEARTBEAT_MILLIS)
                .setAssignment(changed || beat.isFull() ? beat.assignment(member.assigned) : null);
    }

    private void assign() {
        List<AssignedMember> all = new ArrayList<>(members.all());
        all.sort(Comparator.comparing((AssignedMember member) -> member.identity.instanceId())
                .thenComparing(member -> member.identity.memberId()));
        assignor = Assignor.elect(wishes());
        Map<List<Object>, Set<Assignor.Source>> bySubscription = new HashMap<>();
        List<Set<Long>> targets = assignor.assign(all.stream()
                .map(member -> new Assignor.Reader(
                        bySubscription.computeIfAbsent(
                                List.of(member.wishes.topics(), member.wishes.regex(), member.wishes.user()),
                                key -> catalog.topicsOf(member.wishes, groups.topicsSeenBy(member.wishes.user()))),
                        member.target))
                .toList());
        for (int i = 0; i < all.size(); i++) {
            regrouped |= !targets.get(i).equals(all.get(i).target);
            all.get(i).target = targets.get(i);
        }
        epoch += regrouped ? 1 : 0;
        outdated = false;
        regrouped = false;
        save(null);
    }

    private void leave(AssignedMember member, boolean forNow) {
        if (forNow) {
            held.removeAll(member.revoking);
            member.revoking.clear();
            member.epoch = Beat.AWAY;
            member.session.renew(AssignedMember.SESSION_MILLIS);
            save(member);
        } else {
            remove(member);
        }
    }

    private void remove(AssignedMember member) {
        drop(member);
        regroup();
        save(null);
        if (members.isEmpty()) {
            groups.onEmpty(name);
        }
    }

    private AssignedMember add(AssignedMember.Row row) {
        AssignedMember member = new AssignedMember(row, groups.tenure(), this::remove);
        members.add(member);
        held.addAll(member.assigned);
        held.addAll(member.revoking);
        return member;
    }

    private void drop(AssignedMember member) {
        members.remove(member);
        held.removeAll(member.assigned);
        held.removeAll(member.revoking);
        notes.remove(member.identity.memberId());
        member.dismiss();
    }

    private void regroup() {
        outdated = true;
        regrouped = true;
        catalog.onSubscriptionsChanged();
    }

    private void save(@Nullable AssignedMember member) {
        if (member != null) {
            notes.put(member.identity.memberId(), member.toRow());
        }
        notes.put(new Head(Head.Type.CONSUMER, epoch, ConsumerProtocol.PROTOCOL_TYPE, assignor.kafkaName(), "", true));
        notes.write();
    }

    private List<AssignedMember.Wishes> wishes() {
        return members.all().stream().map(member -> member.wishes).toList();
    }
}
