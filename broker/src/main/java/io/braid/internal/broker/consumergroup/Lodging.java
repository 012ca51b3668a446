package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.log.DecisionFollower;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@link Guests} may do with a log. It is used on the log's core, within its tenure. */
public final class Lodging {
    private final Journal journal;
    private final Rosters rosters;
    private final Commits commits;
    private final DecisionFollower decisions;
    private final Guests.Factory factory;
    private @Nullable Guests guests;

    Lodging(Journal journal, Rosters rosters, Commits commits, DecisionFollower decisions, Guests.Factory factory) {
        this.journal = journal;
        this.rosters = rosters;
        this.commits = commits;
        this.decisions = decisions;
        this.factory = factory;
    }

    public Tenure tenure() {
        return journal.tenure();
    }

    public NavigableSet<String> names() {
        return journal.store().names();
    }

    public StoredGroup stored(String name) {
        return journal.store().get(name);
    }

    public boolean hasNativeMembers(String name) {
        return rosters.get(name) != null;
    }

    /** Why the log takes no request that adds so many rows, or null when it does. */
    public @Nullable Failure refusal(long newRows) {
        return journal.refusal(newRows);
    }

    /** The change counts at once. */
    public void write(GroupChange change) {
        journal.write(change);
    }

    /** Replies once the transactions that have ended before this call show in the offsets. */
    public void catchUp(Reply<Done> reply) {
        decisions.catchUp(reply);
    }

    /**
     * Runs {@code write} once the log is enlisted in the transaction, or at once for
     * {@link CommitOffsets#NO_TRANSACTION}. If the transaction is over by then, {@code otherwise} is answered instead.
     */
    public void within(TransactionId transaction, String name, Runnable write, Reply<Done> otherwise) {
        commits.within(transaction, name, write, otherwise);
    }

    /** Sets offsets, {@link #within} their transaction. Returns why it has not, or null. */
    public @Nullable Failure set(String name, List<OffsetRange> ranges, TransactionId transaction) {
        boolean direct = transaction.equals(CommitOffsets.NO_TRANSACTION);
        Failure refusal = refusal(ranges.stream()
                .filter(range -> !direct || stored(name).progress(range.laneId()) == null)
                .count());
        if (refusal == null) {
            writeInParts(ranges, part -> commits.setting(name, part, transaction));
        }
        return refusal;
    }

    /** Drops the offsets of these lanes. */
    public void forget(String name, List<OffsetRange> lanes) {
        writeInParts(
                lanes.stream()
                        .distinct()
                        .filter(lane -> stored(name).progress(lane.laneId()) != null)
                        .toList(),
                part -> GroupChange.ofRanges(name, GroupChange.Kind.FORGOTTEN, part));
    }

    private void writeInParts(List<OffsetRange> ranges, Function<List<OffsetRange>, GroupChange> change) {
        for (int from = 0; from < ranges.size(); from += GroupChange.MAX_RANGES) {
            write(change.apply(ranges.subList(from, Math.min(ranges.size(), from + GroupChange.MAX_RANGES))));
        }
    }

    /** Guests that the log has inherited must time out even if nobody asks about them. */
    void start() {
        if (names().stream().anyMatch(name -> !stored(name).notes().isEmpty())) {
            guests();
        }
    }

    Guests guests() {
        if (guests == null) {
            guests = factory.open(this);
        }
        return guests;
    }
}
