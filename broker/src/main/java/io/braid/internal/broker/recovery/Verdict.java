package io.braid.internal.broker.recovery;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Fence;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sealed length of each segment that was open, in their order.
 *
 * <p>The newest segment that holds anything keeps its longest replica, which has all that was acknowledged and perhaps
 * more. Its first entry fixes its predecessor's length, and so on backwards. Every segment between is empty, whatever
 * its replicas hold: those bytes were sent again later.
 *
 * <p>Where no answer vouches for a length, every replica must be heard. The longest is then taken, as a possible loss.
 */
record Verdict(List<Ruling> rulings) {
    /** {@code lossy} says that acknowledged entries may have lain beyond {@code length}. */
    record Ruling(FencedSegment fenced, int length, boolean lossy) {}

    /** Null while the answers are too few. */
    static @Nullable Verdict of(List<FencedSegment> tail, Durability durability) {
        ArrayDeque<Ruling> rulings = new ArrayDeque<>();
        Fence.Replica successor = null;
        for (int i = tail.size() - 1; i >= 0; i--) {
            FencedSegment fenced = tail.get(i);
            if (successor != null && successor.predecessorId() != fenced.id()) {
                rulings.addFirst(new Ruling(fenced, 0, false));
                continue;
            }
            Fence.Replica longest = fenced.longest();
            int length =
                    successor == null ? longest.length() : Math.min(longest.length(), successor.predecessorLength());
            boolean certain =
                    successor == null ? fenced.hasWitness(durability) : length == successor.predecessorLength();
            if (!certain && !fenced.heardAll()) {
                return null;
            }
            rulings.addFirst(new Ruling(fenced, length, !certain));
            successor = length > 0 ? longest : null;
        }
        return new Verdict(List.copyOf(rulings));
    }
}
