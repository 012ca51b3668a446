package io.braid.internal.broker.recovery;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Fence;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The sealed length of each segment that was open.
 *
 * <p>The newest segment that holds anything keeps its longest replica, which has all that was acknowledged and perhaps
 * more. Its first entry fixes its predecessor's length, and so on backwards. Every other segment is empty, whatever its
 * replicas hold: those bytes were sent again later.
 *
 * @param lostBytes whether some segment is shorter on every replica than its successor states
 */
record Verdict(List<AdvanceLog.Seal> seals, boolean lostBytes) {
    static Verdict of(List<FencedSegment> tail) {
        int[] lengths = new int[tail.size()];
        boolean lostBytes = false;
        Fence.Replica successor = null;
        for (int i = tail.size() - 1; i >= 0; i--) {
            Fence.Replica longest = tail.get(i).longest();
            if (successor == null) {
                lengths[i] = longest.length();
            } else if (successor.predecessorId() == tail.get(i).segment().segmentId()) {
                lengths[i] = Math.min(longest.length(), successor.predecessorLength());
                if (lengths[i] < successor.predecessorLength()) {
                    lostBytes = true;
                    Arrays.fill(lengths, i + 1, lengths.length, 0);
                    successor = null;
                }
            }
            if (lengths[i] > 0) {
                successor = longest;
            }
        }
        return new Verdict(
                IntStream.range(0, lengths.length)
                        .mapToObj(i -> new AdvanceLog.Seal(tail.get(i).segment().segmentId(), lengths[i]))
                        .toList(),
                lostBytes);
    }

    int length(long segmentId) {
        return seals.stream()
                .filter(seal -> seal.segmentId() == segmentId)
                .findAny()
                .orElseThrow()
                .length();
    }
}
