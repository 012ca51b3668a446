package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.lane.OpenTransaction;
import io.braid.internal.broker.lane.OpenTransactions;
import io.braid.internal.broker.log.Enlistments;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.Progress;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.DeleteConsumerGroup;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides who may change a consumer group's offsets, and writes the changes. */
final class Commits {
    private static final Failure GATHERING = ErrorCode.UNAVAILABLE.because(
            "The consumer group has moved to another broker, which has yet to hear from its members.");

    private final Journal journal;
    private final Rosters rosters;
    private final OpenTransactions transactions;
    private final Enlistments enlistments;
    private long lastSerial;

    Commits(Journal journal, Rosters rosters, OpenTransactions transactions, Enlistments enlistments) {
        this.journal = journal;
        this.rosters = rosters;
        this.transactions = transactions;
        this.enlistments = enlistments;
        // An epoch's serials lie above those of all earlier ones.
        this.lastSerial = (long) journal.tenure().epoch() << Integer.SIZE;
    }

    void commit(CommitOffsets request, Reply<Done> reply) {
        within(request.transaction(), request.consumerGroup(), () -> write(request, reply), reply);
    }

    /**
     * Runs {@code write}, which is to answer. A transaction is enlisted first, so that a late copy of a request finds
     * it decided, and writes nothing.
     */
    void within(TransactionId id, String name, Runnable write, Reply<Done> reply) {
        if (id.equals(CommitOffsets.NO_TRANSACTION)) {
            write.run();
            return;
        }
        OpenTransaction transaction = transactions.open(id);
        enlistments.enlist(transaction);
        Consumer<Done> onEnlisted = done -> {
            if (transaction.decision() == null && !stored(name).hasPendingAfter(id)) {
                write.run();
            } else {
                reply.ok(done);
            }
        };
        enlistments.whenEnlisted(List.of(transaction), Reply.of(onEnlisted, reply::fail));
    }

    /** Sets offsets, at once or with their transaction. */
    GroupChange setting(String name, List<OffsetRange> ranges, TransactionId transaction) {
        return transaction.equals(CommitOffsets.NO_TRANSACTION)
                ? GroupChange.ofRanges(name, GroupChange.Kind.SET, ranges)
                : GroupChange.pending(name, ranges, transaction, ++lastSerial);
    }

    void delete(DeleteConsumerGroup request, Reply<Done> reply) {
        String name = request.consumerGroup();
        Failure refusal = rosters.get(name) != null || stored(name).hasGuests() ? inUse(name) : journal.refusal(0);
        if (refusal == null && stored(name).hasPending()) {
            refusal = ErrorCode.CONSUMER_GROUP_IN_USE.because(
                    "An undecided transaction has positions of the consumer group '" + name
                            + "'. Commit or abort it first.");
        }
        if (refusal != null) {
            reply.fail(refusal);
        } else {
            journal.write(GroupChange.ofRanges(name, GroupChange.Kind.DELETED, List.of()));
            reply.ok(Done.DONE);
        }
    }

    private void write(CommitOffsets request, Reply<Done> reply) {
        String name = request.consumerGroup();
        Roster roster = rosters.get(name);
        Member member =
                roster == null ? null : roster.member(request.committer().memberId());
        if (member != null && request.committer().sequence() <= member.lastCommit) {
            reply.ok(Done.DONE);
            return;
        }
        Failure refusal =
                request.committer().memberId() == 0 ? refusal(request, roster) : refusal(request, roster, member);
        if (refusal == null) {
            refusal = journal.refusal(request.ranges().stream()
                    .filter(range -> addsRow(request, range))
                    .count());
        }
        if (refusal != null) {
            reply.fail(refusal);
            return;
        }
        journal.write(changeOf(request, roster));
        if (roster != null && member != null) {
            member.lastCommit = request.committer().sequence();
            if (request.kind() == CommitOffsets.Kind.FINISH) {
                roster.onFinished(request.ranges());
            }
        }
        reply.ok(Done.DONE);
    }

    /** A consumer group that is at the limit can still go on in the lanes that it has. */
    private boolean addsRow(CommitOffsets request, OffsetRange range) {
        Progress progress = stored(request.consumerGroup()).progress(range.laneId());
        return progress == null
                || range.firstOffset() > progress.offset()
                || !request.transaction().equals(CommitOffsets.NO_TRANSACTION);
    }

    private GroupChange changeOf(CommitOffsets request, @Nullable Roster roster) {
        String name = request.consumerGroup();
        return switch (request.kind()) {
            case SET -> setting(name, request.ranges(), request.transaction());
            case FINISH -> GroupChange.ofRanges(name, GroupChange.Kind.FINISHED, request.ranges());
            case SET_FIRST ->
                GroupChange.ofRanges(
                        name,
                        GroupChange.Kind.SET,
                        request.ranges().stream()
                                .filter(range -> stored(name).progress(range.laneId()) == null
                                        && !stored(name).isPending(range.laneId()))
                                .filter(range ->
                                        roster == null || roster.seats().get(range.laneId()) == null)
                                .toList());
        };
    }

    private @Nullable Failure refusal(CommitOffsets request, @Nullable Roster roster) {
        if (roster == null) {
            return stored(request.consumerGroup()).hasGuests() ? inUse(request.consumerGroup()) : null;
        }
        if (request.kind() == CommitOffsets.Kind.SET_FIRST) {
            return roster.isGathering() ? GATHERING : null;
        }
        return inUse(request.consumerGroup());
    }

    private @Nullable Failure refusal(CommitOffsets request, @Nullable Roster roster, @Nullable Member member) {
        if (roster == null || member == null) {
            return Roster.NO_MEMBER;
        }
        if (request.committer().epoch() != journal.tenure().epoch() || (member.inherited && !member.hasClaimed)) {
            return GATHERING;
        }
        if (request.kind() != (member.row.shared() ? CommitOffsets.Kind.FINISH : CommitOffsets.Kind.SET)) {
            return ErrorCode.INVALID_REQUEST.because("That kind of commit does not fit the member's mode.");
        }
        for (OffsetRange range : request.ranges()) {
            Seat seat = roster.seats().get(range.laneId());
            if (!member.row.shared() && (seat == null || seat.holder != member)) {
                return ErrorCode.MEMBER_FENCED.because(
                        "The member does not hold that lane of '" + range.stream() + "'.");
            }
        }
        return null;
    }

    private static Failure inUse(String name) {
        return ErrorCode.CONSUMER_GROUP_IN_USE.because("The consumer group '" + name
                + "' has members. Stop them first. One that was killed counts until its session time-out has passed.");
    }

    private StoredGroup stored(String name) {
        return journal.store().get(name);
    }
}
