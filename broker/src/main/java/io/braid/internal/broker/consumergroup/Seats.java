package io.braid.internal.broker.consumergroup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.offsets.Progress;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberHeartbeat.Grant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The lanes of one consumer group: who subscribes to each, who is to have it, and who holds it. */
final class Seats {
    static final int MAX_LANES = 1_000_000;

    private final NavigableMap<Long, Seat> byLaneId = new TreeMap<>();
    private final Map<Long, Seat.Subscribed> streams = new LinkedHashMap<>();

    /** Those for which no member has been chosen yet. Their holders keep them until then. */
    private final Set<Seat> unplaced = new LinkedHashSet<>();

    private final Budget budget;

    Seats(Budget budget) {
        this.budget = budget;
    }

    NavigableSet<Long> laneIds() {
        return byLaneId.navigableKeySet();
    }

    @Nullable
    Seat get(long laneId) {
        return byLaneId.get(laneId);
    }

    List<Seat> unplaced() {
        return List.copyOf(unplaced);
    }

    long newLanesIn(List<MemberHeartbeat.Offer> offers) {
        return offers.stream()
                .mapToLong(offer -> {
                    Seat.Subscribed known = streams.get(offer.streamId());
                    return Math.max(0, offer.lanes() - (known == null ? 0 : known.lanes));
                })
                .sum();
    }

    void offer(Member member, MemberHeartbeat.Offer offer) {
        Seat.Subscribed stream = streams.computeIfAbsent(offer.streamId(), id -> new Seat.Subscribed(offer.stream()));
        stream.memberSlots.set(member.slot);
        for (; stream.lanes < offer.lanes(); stream.lanes++) {
            Seat seat = open(LaneId.of(offer.streamId(), stream.lanes));
            seat.stream = stream;
            unplaced.add(seat);
        }
    }

    void withdraw(long streamId) {
        Seat.Subscribed stream = streams.remove(streamId);
        for (int index = 0; stream != null && index < stream.lanes; index++) {
            Seat seat = requireNonNull(get(LaneId.of(streamId, index)));
            seat.stream = null;
            intend(seat, null);
        }
    }

    /** Makes these the lanes that the member holds. Returns false when one of them cannot be its own. */
    boolean claim(Member member, long[] laneIds) {
        Set<Seat> unclaimed = new LinkedHashSet<>(member.held);
        for (long laneId : laneIds) {
            Seat seat = get(laneId);
            Member holder = seat == null ? null : seat.holder;
            if (holder == null && member.inherited && !member.hasClaimed) {
                seat = open(laneId);
                seat.holder = member;
                member.held.add(seat);
                unplaced.add(seat);
            } else if (seat == null || holder != member) {
                return false;
            }
            unclaimed.remove(seat);
            review(seat);
        }
        unclaimed.forEach(this::free);
        return true;
    }

    void release(Member member, long laneId) {
        Seat seat = get(laneId);
        if (seat != null && seat.holder == member) {
            free(seat);
        }
    }

    void remove(Member member) {
        for (Seat seat : List.copyOf(member.intended)) {
            intend(seat, null);
            unplaced.add(seat);
        }
        List.copyOf(member.held).forEach(this::free);
        streams.values().forEach(stream -> stream.memberSlots.clear(member.slot));
        streams.entrySet().stream()
                .filter(stream -> stream.getValue().memberSlots.isEmpty())
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::withdraw);
    }

    void intend(Seat seat, @Nullable Member member) {
        unplaced.remove(seat);
        if (seat.intended != null) {
            seat.intended.intended.remove(seat);
        }
        seat.intended = member;
        if (member != null) {
            member.intended.add(seat);
        }
        review(seat);
    }

    /** Takes a page of the member's news. A lane whose offset a transaction may yet change waits for the decision. */
    void takeNews(Member member, StoredGroup stored, List<Grant> granted, LongStream.Builder revoked) {
        Iterator<Seat> news = member.news.iterator();
        for (int taken = 0; taken < ConsumerGroupRequest.MAX_ROWS && news.hasNext(); ) {
            Seat seat = news.next();
            boolean due = seat.holder == null && seat.intended == member;
            if (due && stored.isPending(seat.laneId)) {
                continue;
            }
            news.remove();
            if (due) {
                seat.holder = member;
                member.held.add(seat);
                Progress progress = stored.progress(seat.laneId);
                granted.add(new Grant(
                        requireNonNull(seat.stream).name,
                        seat.laneId,
                        progress == null ? Grant.NO_OFFSET : progress.offset()));
                taken++;
            } else if (seat.holder == member && seat.intended != member && !unplaced.contains(seat)) {
                revoked.add(seat.laneId);
                taken++;
            }
        }
    }

    void clear() {
        budget.add(-byLaneId.size());
        byLaneId.clear();
    }

    private Seat open(long laneId) {
        return byLaneId.computeIfAbsent(laneId, id -> {
            budget.add(1);
            return new Seat(id);
        });
    }

    private void free(Seat seat) {
        requireNonNull(seat.holder).held.remove(seat);
        seat.holder = null;
        review(seat);
    }

    private void review(Seat seat) {
        Member concerned = seat.holder != null ? seat.holder : seat.intended;
        if (concerned == null && seat.stream == null) {
            byLaneId.remove(seat.laneId);
            unplaced.remove(seat);
            budget.add(-1);
        } else if (concerned != null && seat.holder != seat.intended) {
            concerned.news.add(seat);
        }
    }
}
