package io.braid.internal.kafka.group;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A member in the newer protocol. It moves towards its target in two steps: it gives up lanes, and then gets others.
 */
final class AssignedMember {
    static final int SESSION_MILLIS = 45_000;

    /** What it has asked for. A text is empty where it has not. It is stored. */
    record Wishes(List<String> topics, String regex, String assignor, String rack, int rebalanceMillis, String user) {
        static final Wishes NONE = new Wishes(List.of(), "", "", "", 0, "");
    }

    /** Its note. It is stored. */
    record Row(
            Identity identity,
            Wishes wishes,
            int epoch,
            int previousEpoch,
            int gainedEpoch,
            long[] assigned,
            long[] revoking) {}

    final Identity identity;
    final Session session;

    /** Runs while it has lanes to give up. */
    final Session revocation;

    final Set<Long> assigned = new HashSet<>();
    final Set<Long> revoking = new HashSet<>();
    Set<Long> target;
    Wishes wishes;
    int epoch;
    int previousEpoch;

    /** It has had all of its lanes since this epoch. */
    int gainedEpoch;

    AssignedMember(Row row, Tenure tenure, Consumer<AssignedMember> onExpired) {
        identity = row.identity;
        wishes = row.wishes;
        epoch = row.epoch;
        previousEpoch = row.previousEpoch;
        gainedEpoch = row.gainedEpoch;
        Arrays.stream(row.assigned).forEach(assigned::add);
        Arrays.stream(row.revoking).forEach(revoking::add);
        target = Set.copyOf(assigned);
        session = new Session(tenure, SESSION_MILLIS, () -> onExpired.accept(this));
        revocation = new Session(tenure, wishes.rebalanceMillis, () -> {
            if (!revoking.isEmpty()) {
                onExpired.accept(this);
            }
        });
    }

    Row toRow() {
        return new Row(identity, wishes, epoch, previousEpoch, gainedEpoch, sorted(assigned), sorted(revoking));
    }

    boolean isSettledAt(int groupEpoch) {
        return epoch == groupEpoch && revoking.isEmpty() && assigned.size() == target.size();
    }

    /** One that has missed the answer which raised its epoch may go on, unless it has lanes that were taken from it. */
    boolean mayBeAt(int itsEpoch, @Nullable Set<Long> owned) {
        return itsEpoch == epoch
                || (epoch > 0 && itsEpoch == previousEpoch && owned != null && assigned.containsAll(owned));
    }

    boolean mayCommit(int itsEpoch, List<OffsetRange> offsets) {
        return itsEpoch == epoch
                || (itsEpoch >= gainedEpoch
                        && itsEpoch < epoch
                        && offsets.stream()
                                .map(OffsetRange::laneId)
                                .allMatch(lane -> assigned.contains(lane) || revoking.contains(lane)));
    }

    /**
     * Takes the next step, if it can. Returns whether that has changed anything.
     *
     * @param held the lanes that any member has, or has yet to give up
     * @param owned null when the member has not said
     */
    boolean reconcile(int groupEpoch, Set<Long> held, @Nullable Set<Long> owned) {
        if (isSettledAt(groupEpoch)
                || (!revoking.isEmpty() && (owned == null || !Collections.disjoint(owned, revoking)))) {
            return false;
        }
        boolean changed = epoch != groupEpoch || !revoking.isEmpty();
        held.removeAll(revoking);
        revoking.clear();
        assigned.stream().filter(lane -> !target.contains(lane)).forEach(revoking::add);
        assigned.removeAll(revoking);
        if (!revoking.isEmpty() && (owned == null || !Collections.disjoint(owned, revoking))) {
            revocation.renew(wishes.rebalanceMillis);
            return true;
        }
        held.removeAll(revoking);
        revoking.clear();
        if (epoch != groupEpoch) {
            previousEpoch = epoch;
            epoch = groupEpoch;
        }
        for (Long lane : target) {
            if (held.add(lane)) {
                assigned.add(lane);
                gainedEpoch = epoch;
                changed = true;
            }
        }
        return changed;
    }

    void dismiss() {
        session.cancel();
        revocation.cancel();
    }

    private static long[] sorted(Set<Long> laneIds) {
        return laneIds.stream().mapToLong(Long::longValue).sorted().toArray();
    }
}
