package io.braid.internal.broker.consumergroup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The members of one consumer group, and their heartbeats.
 *
 * <p>The log has who the members are, but not what each holds. So a new owner of the log assigns nothing until every
 * inherited member has said that, or has timed out and thereby stopped reading.
 */
final class Roster {
    static final int MAX_MEMBERS = 4096;
    static final Failure NO_MEMBER = ErrorCode.MEMBER_FENCED.because(
            "This member has lost its place in the consumer group, since it was not heard from within its"
                    + " session time-out.");

    /** Lets members that learn of a new stream at about the same time all offer it before it is placed. */
    private static final int ASSIGN_DELAY_MILLIS = 30;

    /** A round's work follows the number of lanes, and so does the rest before it. */
    private static final int LANES_PER_MILLI_OF_DELAY = 200;

    private final String name;
    private final Journal journal;
    private final Tenure tenure;
    private final Runnable onEmpty;
    private final Map<Long, Member> members = new LinkedHashMap<>();
    private final BitSet slots = new BitSet();
    private final Seats seats;
    private final Backlogs backlogs;
    private final OncePerTurn tell;
    private boolean assignmentDue;

    Roster(String name, Journal journal, Runnable onEmpty) {
        this.name = name;
        this.journal = journal;
        this.tenure = journal.tenure();
        this.onEmpty = onEmpty;
        this.seats = new Seats(tenure.core().consumerGroupRows());
        this.backlogs = new Backlogs(seats, tenure.core().consumerGroupRows());
        this.tell = new OncePerTurn(tenure.core().loop(), tenure.guard(this::tell));
    }

    Seats seats() {
        return seats;
    }

    @Nullable
    Member member(long memberId) {
        return members.get(memberId);
    }

    /** Whether some lanes may be held by members that have not said so yet. */
    boolean isGathering() {
        return members.values().stream().anyMatch(member -> member.inherited && !member.offeredAll);
    }

    void add(MemberRow row, boolean inherited) {
        Member member = new Member(row, slots.nextClearBit(0), inherited);
        slots.set(member.slot);
        members.put(row.memberId(), member);
        member.heardNanos = tenure.core().loop().nanoTime();
        checkExpiry(member);
    }

    void remove(Member member) {
        journal.write(GroupChange.ofMembers(name, GroupChange.Kind.LEFT, List.of(member.row)));
        members.remove(member.row.memberId());
        slots.clear(member.slot);
        dismiss(member, NO_MEMBER);
        backlogs.remove(member);
        seats.remove(member);
        if (members.isEmpty()) {
            close();
            onEmpty.run();
        } else {
            assignSoon();
            wake();
        }
    }

    void heartbeat(Member member, MemberHeartbeat beat, Reply<MemberHeartbeat.Result> reply) {
        member.heardNanos = tenure.core().loop().nanoTime();
        boolean inTurn = beat.claims().isEmpty()
                ? member.hasClaimed && beat.sequence() == member.sequence + 1
                : beat.sequence() > member.sequence;
        if (beat.epoch() != tenure.epoch() || !inTurn) {
            reply.ok(MemberHeartbeat.Result.notTaken(tenure.epoch()));
            return;
        }
        answer(member, true);
        member.sequence = beat.sequence();
        member.lastCommit = Math.max(member.lastCommit, beat.lastCommit());
        Failure refusal = beat.claims().isEmpty()
                ? take(member, beat.changes())
                : take(member, beat.claims().get(0));
        if (refusal != null) {
            // It keeps its lanes until it has left or timed out, since it may be reading them.
            reply.fail(refusal);
            return;
        }
        member.waiting = reply;
        member.waitEnd = tenure.schedule(
                Math.min(beat.waitMillis(), member.row.sessionMillis() / 2), () -> answer(member, true));
        answer(member, beat.waitMillis() == 0);
    }

    void onFinished(List<OffsetRange> ranges) {
        ranges.forEach(range -> backlogs.onFinished(range.laneId(), stored()));
        wake();
    }

    void onDeleted(long streamId) {
        backlogs.withdraw(streamId);
        seats.withdraw(streamId);
        assignSoon();
    }

    /** Some member may have news. */
    void wake() {
        tell.request();
    }

    void close() {
        members.values().forEach(member -> dismiss(member, Tenure.notOwner(tenure.logId())));
        backlogs.clear();
        seats.clear();
    }

    private @Nullable Failure take(Member member, MemberHeartbeat.Claims claims) {
        if (!seats.claim(member, claims.laneIds())) {
            return ErrorCode.MEMBER_FENCED.because("The member claims a lane that it was not given.");
        }
        member.hasClaimed = true;
        backlogs.claim(member, claims, stored());
        assignSoon();
        wake();
        return null;
    }

    private @Nullable Failure take(Member member, MemberHeartbeat.Changes changes) {
        long newLanes = seats.newLanesIn(changes.offers());
        Failure refusal = newLanes == 0 ? null : journal.refusal(newLanes);
        if (seats.laneIds().size() + newLanes > Seats.MAX_LANES) {
            return ErrorCode.LIMIT_EXCEEDED.because(
                    "A consumer group may read " + Seats.MAX_LANES + " lanes. Split the streams among several.");
        }
        if (refusal != null) {
            return refusal;
        }
        changes.offers().forEach(offer -> seats.offer(member, offer));
        if (!changes.offers().isEmpty() || (changes.offeredAll() && !member.offeredAll)) {
            member.offeredAll |= changes.offeredAll();
            assignSoon();
        }
        LongStream.of(changes.deletedStreamIds()).forEach(this::onDeleted);
        LongStream.of(changes.released()).forEach(laneId -> seats.release(member, laneId));
        LongStream.of(changes.finished()).forEach(member.readingLaneIds::remove);
        changes.backlogs().forEach(backlog -> report(member, backlog));
        if (changes.released().length
                        + changes.finished().length
                        + changes.backlogs().size()
                > 0) {
            wake();
        }
        return null;
    }

    /** A lane without an offset starts at its first group. */
    private void report(Member member, MemberHeartbeat.Backlog backlog) {
        Seat seat = seats.get(backlog.laneId());
        if (!member.row.shared() || seat == null || seat.stream == null) {
            return;
        }
        if (stored().progress(seat.laneId) == null && backlog.firstOffsets().length > 0) {
            OffsetRange before = new OffsetRange(seat.stream.name, seat.laneId, 0, backlog.firstOffsets()[0]);
            journal.write(GroupChange.ofRanges(name, GroupChange.Kind.FINISHED, List.of(before)));
        }
        backlogs.report(backlog);
    }

    private void assignSoon() {
        if (!assignmentDue) {
            assignmentDue = true;
            tenure.schedule(ASSIGN_DELAY_MILLIS + seats.laneIds().size() / LANES_PER_MILLI_OF_DELAY, () -> {
                assignmentDue = false;
                if (!isGathering() && Assignor.run(seats, members.values())) {
                    assignSoon();
                }
                wake();
            });
        }
    }

    private void tell() {
        if (!isGathering()) {
            backlogs.deal(members.values(), stored());
        }
        members.values().forEach(member -> answer(member, false));
    }

    private void answer(Member member, boolean evenWithoutNews) {
        if (member.waiting == null || (!evenWithoutNews && member.news.isEmpty() && member.newRanges.isEmpty())) {
            return;
        }
        List<MemberHeartbeat.Grant> granted = new ArrayList<>();
        LongStream.Builder revoked = LongStream.builder();
        seats.takeNews(member, stored(), granted, revoked);
        MemberHeartbeat.Result result = new MemberHeartbeat.Result(
                true, tenure.epoch(), granted, revoked.build().toArray(), List.copyOf(member.newRanges));
        member.newRanges.clear();
        if (evenWithoutNews || result.hasNews()) {
            requireNonNull(member.takeWaiting()).ok(result);
        }
    }

    private void checkExpiry(Member member) {
        Loop loop = tenure.core().loop();
        long leftNanos =
                member.heardNanos + TimeUnit.MILLISECONDS.toNanos(member.row.sessionMillis()) - loop.nanoTime();
        if (leftNanos > 0) {
            member.expiry = loop.schedule(leftNanos, () -> checkExpiry(member));
        } else {
            remove(member);
        }
    }

    private static void dismiss(Member member, Failure failure) {
        requireNonNull(member.expiry).cancel();
        Reply<MemberHeartbeat.Result> waiting = member.takeWaiting();
        if (waiting != null) {
            waiting.fail(failure);
        }
    }

    private StoredGroup stored() {
        return journal.store().get(name);
    }
}
