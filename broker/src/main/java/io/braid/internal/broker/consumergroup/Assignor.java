package io.braid.internal.broker.consumergroup;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One round of choosing a member for each lane. Lanes without one go to their holders, or else to the members that have
 * fewest. Then the fullest give to the emptiest, a lane at a time, so no more lanes move than evenness needs.
 */
final class Assignor {
    private static final Comparator<Member> EMPTIEST =
            Comparator.<Member>comparingInt(member -> member.intended.size()).thenComparingInt(member -> member.slot);

    private final Seats seats;
    private final NavigableSet<Member> byLoad = new TreeSet<>(EMPTIEST);

    /** Those that may have a lane to give, with the lanes that have not been tried. */
    private final NavigableSet<Member> givers = new TreeSet<>(EMPTIEST);

    private final Map<Member, Iterator<Seat>> untried = new HashMap<>();

    private Assignor(Seats seats, Collection<Member> members) {
        this.seats = seats;
        members.stream().filter(member -> member.offeredAll).forEach(byLoad::add);
    }

    /** Returns whether lanes were moved, after which members with different subscriptions may allow more. */
    static boolean run(Seats seats, Collection<Member> members) {
        Assignor round = new Assignor(seats, members);
        round.place();
        return round.balance();
    }

    private void place() {
        for (Seat seat : seats.unplaced()) {
            if (seat.stream == null) {
                seats.intend(seat, null);
            } else if (seat.holder != null && seat.suits(seat.holder)) {
                move(seat, seat.holder);
            }
        }
        for (Seat seat : seats.unplaced()) {
            Member taker = emptiestFor(seat, Integer.MAX_VALUE);
            if (taker != null) {
                move(seat, taker);
            }
        }
    }

    private boolean balance() {
        boolean moved = false;
        givers.addAll(byLoad);
        while (!givers.isEmpty()
                && givers.last().intended.size() > byLoad.first().intended.size() + 1) {
            Member giver = givers.last();
            Iterator<Seat> candidates = untried.computeIfAbsent(giver, Assignor::cheapestFirst);
            if (!candidates.hasNext()) {
                givers.remove(giver);
                continue;
            }
            Seat seat = candidates.next();
            Member taker = emptiestFor(seat, giver.intended.size() - 2);
            if (taker != null) {
                move(seat, taker);
                moved = true;
            }
        }
        return moved;
    }

    /** A lane that the member does not hold yet moves without stopping anything. */
    private static Iterator<Seat> cheapestFirst(Member member) {
        return member.intended.stream()
                .sorted(Comparator.comparing(seat -> seat.holder == member))
                .iterator();
    }

    private @Nullable Member emptiestFor(Seat seat, int maxLoad) {
        for (Member member : byLoad) {
            if (member.intended.size() > maxLoad) {
                break;
            }
            if (seat.suits(member)) {
                return member;
            }
        }
        return null;
    }

    private void move(Seat seat, Member taker) {
        List<Member> concerned = seat.intended == null ? List.of(taker) : List.of(taker, seat.intended);
        List<Member> giving = concerned.stream().filter(givers::contains).toList();
        giving.forEach(givers::remove);
        concerned.forEach(byLoad::remove);
        seats.intend(seat, taker);
        byLoad.addAll(concerned);
        givers.addAll(giving);
    }
}
