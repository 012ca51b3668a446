package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.LeaveConsumerGroup;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.rpc.Reply;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The consumer groups of a log that have members, and the requests by which those come, stay and go. */
final class Rosters {
    private final Journal journal;
    private final Tenure tenure;
    private final Map<String, Roster> byName = new TreeMap<>();

    Rosters(Journal journal) {
        this.journal = journal;
        this.tenure = journal.tenure();
        for (String name : journal.store().names()) {
            journal.store().get(name).members().forEach(row -> open(name).add(row, true));
        }
        journal.store().onDecided(name -> Optional.ofNullable(get(name)).ifPresent(Roster::wake));
        tenure.onEnd(() -> byName.values().forEach(Roster::close));
    }

    @Nullable
    Roster get(String name) {
        return byName.get(name);
    }

    void join(JoinConsumerGroup request, Reply<JoinConsumerGroup.Result> reply) {
        String name = request.consumerGroup();
        Failure refusal = refusal(request, journal.store().get(name).members());
        if (refusal != null) {
            reply.fail(refusal);
            return;
        }
        long memberId = tenure.core().loop().random().nextLong(1, Long.MAX_VALUE);
        MemberRow row = new MemberRow(memberId, request.memberName(), request.shared(), request.sessionMillis());
        journal.write(GroupChange.ofMembers(name, GroupChange.Kind.JOINED, List.of(row)));
        open(name).add(row, false);
        reply.ok(new JoinConsumerGroup.Result(memberId, tenure.epoch()));
    }

    void heartbeat(MemberHeartbeat request, Reply<MemberHeartbeat.Result> reply) {
        Roster roster = get(request.consumerGroup());
        Member member = roster == null ? null : roster.member(request.memberId());
        if (roster == null || member == null) {
            reply.fail(Roster.NO_MEMBER);
        } else {
            roster.heartbeat(member, request, reply);
        }
    }

    void leave(LeaveConsumerGroup request, Reply<Done> reply) {
        Roster roster = get(request.consumerGroup());
        Member member = roster == null ? null : roster.member(request.memberId());
        if (roster != null && member != null) {
            roster.remove(member);
        }
        reply.ok(Done.DONE);
    }

    private @Nullable Failure refusal(JoinConsumerGroup request, Collection<MemberRow> present) {
        String subject = "The consumer group '" + request.consumerGroup() + "' has ";
        if (!present.isEmpty() && present.iterator().next().shared() != request.shared()) {
            return ErrorCode.CONSUMER_GROUP_IN_USE.because(subject + "members that are "
                    + (request.shared() ? "not " : "") + "in shared mode. Stop them all before changing the mode.");
        }
        if (journal.store().get(request.consumerGroup()).hasGuests()) {
            return ErrorCode.CONSUMER_GROUP_IN_USE.because(
                    subject + "Kafka consumers as members. Stop them all before changing the client.");
        }
        if (present.size() >= Roster.MAX_MEMBERS) {
            return ErrorCode.LIMIT_EXCEEDED.because(subject + Roster.MAX_MEMBERS + " members, which is the limit.");
        }
        return journal.refusal(1);
    }

    private Roster open(String name) {
        return byName.computeIfAbsent(name, key -> new Roster(name, journal, () -> byName.remove(name)));
    }
}
