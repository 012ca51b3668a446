package io.braid.internal.broker.recovery;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;

/** A segment that was open when its log changed hands, with the answers of those of its backups that gave one. */
record FencedSegment(VirtualSegment segment, NavigableMap<Integer, Fence.Replica> answers) {
    private static final Fence.Replica NOTHING = new Fence.Replica(0, 0, 0, Fence.Trust.UNKNOWN);

    long id() {
        return segment.segmentId();
    }

    /** One writer made all replicas, so each is a prefix of this one. */
    Fence.Replica longest() {
        return answers.values().stream()
                .max(Comparator.comparingInt(Fence.Replica::length))
                .orElse(NOTHING);
    }

    boolean heardAll() {
        return answers.size() == segment.replicas().length;
    }

    /** Nothing is acknowledged until every replica has it, so one answer that can be trusted covers all of that. */
    boolean hasWitness(Durability durability) {
        return answers.values().stream()
                .anyMatch(answer -> answer.trust() == Fence.Trust.ALL
                        || (answer.trust() == Fence.Trust.SYNCED && durability == Durability.FSYNC));
    }

    /** The backups that hold at least {@code length} bytes. */
    int[] holdersOf(int length) {
        return answers.entrySet().stream()
                .filter(answer -> answer.getValue().length() >= length)
                .mapToInt(Map.Entry::getKey)
                .toArray();
    }

    /** Takes in that no backup that answered can read the entry at {@code position}. */
    void onUnreadable(int position) {
        answers.replaceAll((nodeId, answer) -> answer.length() <= position
                ? answer
                : new Fence.Replica(position, answer.predecessorId(), answer.predecessorLength(), Fence.Trust.UNKNOWN));
    }
}
