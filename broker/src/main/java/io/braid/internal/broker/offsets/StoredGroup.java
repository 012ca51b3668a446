package io.braid.internal.broker.offsets;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One consumer group as its log has it. Offsets go by lane id, so a stream that is created again has none. */
public final class StoredGroup {
    /** So much of notes or metadata counts as one row. */
    public static final int BYTES_PER_ROW = 64;

    private record Pending(TransactionId transaction, Map<Long, OffsetRange> byLane) {}

    private final String name;
    private final NavigableMap<Long, MemberRow> members = new TreeMap<>();
    private final NavigableMap<Long, Progress> progress = new TreeMap<>();

    /** By serial. Of two commits the one that was written later counts, whichever is decided first. */
    private final NavigableMap<Long, Pending> pending = new TreeMap<>();

    private final NavigableMap<String, byte[]> notes = new TreeMap<>();
    private long progressRows;
    private long noteBytes;

    StoredGroup(String name) {
        this.name = name;
    }

    public Collection<MemberRow> members() {
        return members.values();
    }

    public NavigableMap<String, byte[]> notes() {
        return Collections.unmodifiableNavigableMap(notes);
    }

    public long noteBytes() {
        return noteBytes;
    }

    /** Whether it has members that speak another protocol. */
    public boolean hasGuests() {
        return notes.higherKey("") != null;
    }

    public @Nullable Progress progress(long laneId) {
        return progress.get(laneId);
    }

    /** The lanes that have an offset. */
    public NavigableSet<Long> laneIds() {
        return progress.navigableKeySet();
    }

    public boolean hasPending() {
        return !pending.isEmpty();
    }

    public Stream<OffsetRange> pendingRanges() {
        return pending.values().stream().flatMap(each -> each.byLane.values().stream());
    }

    public boolean isPending(long laneId) {
        return hasPending() && pending.values().stream().anyMatch(each -> each.byLane.containsKey(laneId));
    }

    /** Whether the producer has moved on to a later transaction, which shows that this one is over. */
    public boolean hasPendingAfter(TransactionId id) {
        return pending.values().stream()
                .map(Pending::transaction)
                .anyMatch(other -> other.producerId() == id.producerId() && other.number() > id.number());
    }

    /** What it takes of the core's budget, which is 0 exactly when it has nothing. */
    long rows() {
        return members.size()
                + progressRows
                + notes.size()
                + noteBytes / BYTES_PER_ROW
                + pending.values().stream()
                        .mapToLong(each -> 1 + each.byLane.size())
                        .sum();
    }

    void apply(GroupChange change) {
        switch (change.kind()) {
            case JOINED -> change.members().forEach(member -> members.put(member.memberId(), member));
            case LEFT -> change.members().forEach(member -> members.remove(member.memberId()));
            case SET -> set(change.ranges(), pending.values());
            case FINISHED -> change.ranges().forEach(this::finish);
            case PENDING -> {
                Map<Long, OffsetRange> byLane = new LinkedHashMap<>();
                change.ranges().forEach(range -> byLane.put(range.laneId(), range));
                pending.put(change.serial(), new Pending(change.transaction(), byLane));
            }
            case SAVED -> change.ranges().forEach(this::load);
            case FORGOTTEN -> change.ranges().forEach(range -> replace(range.laneId(), null));
            case DELETED -> {
                progress.clear();
                progressRows = 0;
                notes.clear();
                noteBytes = 0;
            }
            case NOTED -> change.notes().forEach(this::note);
        }
    }

    void apply(Decision decision) {
        for (long serial : List.copyOf(pending.keySet())) {
            Pending each = requireNonNull(pending.get(serial));
            if (each.transaction.equals(decision.transaction())) {
                pending.remove(serial);
                if (decision.outcome() == Decision.Outcome.COMMITTED) {
                    set(each.byLane.values(), pending.headMap(serial).values());
                }
            }
        }
    }

    /** Adds all but the offsets, which a checkpoint must have before those. */
    void saveHead(List<GroupChange> changes) {
        if (!members.isEmpty()) {
            changes.add(GroupChange.ofMembers(name, GroupChange.Kind.JOINED, List.copyOf(members.values())));
        }
        if (!notes.isEmpty()) {
            changes.add(GroupChange.ofNotes(
                    name,
                    notes.entrySet().stream()
                            .map(note -> new GroupChange.Note(note.getKey(), note.getValue()))
                            .toList()));
        }
        pending.forEach((serial, each) ->
                changes.add(GroupChange.pending(name, List.copyOf(each.byLane.values()), each.transaction, serial)));
    }

    private void set(Collection<OffsetRange> ranges, Collection<Pending> outdated) {
        for (OffsetRange range : ranges) {
            replace(range.laneId(), new Progress(range));
            outdated.forEach(each -> each.byLane.remove(range.laneId()));
        }
    }

    private void load(OffsetRange range) {
        if (range.firstOffset() == 0) {
            replace(range.laneId(), new Progress(range));
        } else {
            finish(range);
        }
    }

    private void note(GroupChange.Note note) {
        byte[] former = note.bytes().length == 0 ? notes.remove(note.key()) : notes.put(note.key(), note.bytes());
        noteBytes += note.bytes().length - (former == null ? 0 : former.length);
    }

    private void finish(OffsetRange range) {
        Progress lane = progress.get(range.laneId());
        if (lane == null) {
            lane = new Progress(new OffsetRange(range.stream(), range.laneId(), 0, 0));
            replace(range.laneId(), lane);
        }
        progressRows -= lane.rows();
        lane.finish(range.firstOffset(), range.endOffset());
        progressRows += lane.rows();
    }

    private void replace(long laneId, @Nullable Progress lane) {
        Progress former = lane == null ? progress.remove(laneId) : progress.put(laneId, lane);
        progressRows += (lane == null ? 0 : lane.rows()) - (former == null ? 0 : former.rows());
    }
}
