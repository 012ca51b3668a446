package io.braid.internal.broker.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Fence.Replica ABSENT = new Fence.Replica(0, 0, 0);

    @Test
    void theLastSegmentKeepsItsLongestReplicaAndSparesAreDropped() {
        assertThat(lengths(
                        segment(1, replica(100, 0, 0), ABSENT, replica(300, 0, 0)), segment(2, ABSENT, ABSENT, ABSENT)))
                .containsExactly(300, 0);
    }

    @Test
    void bytesPastTheLengthThatTheSuccessorStatesNeverCount() {
        assertThat(lengths(
                        segment(1, replica(300, 0, 0), replica(200, 0, 0)), segment(2, ABSENT, replica(132, 1, 200))))
                .containsExactly(200, 132);
    }

    @Test
    void aSegmentThatTheChainSkipsIsEmptyWhateverItHolds() {
        assertThat(lengths(
                        segment(1, replica(90, 0, 0)),
                        segment(2, replica(200, 0, 0)),
                        segment(3, replica(500, 2, 200)),
                        segment(4, replica(500, 2, 200))))
                .containsExactly(0, 200, 0, 500);
    }

    @Test
    void aHoleOnEveryReplicaEndsTheLogThereAndIsReported() {
        Verdict verdict = Verdict.of(List.of(
                segment(1, replica(200, 0, 0)), segment(2, replica(150, 1, 100)), segment(3, replica(500, 2, 200))));
        assertThat(verdict.seals()).extracting(AdvanceLog.Seal::length).containsExactly(100, 150, 0);
        assertThat(verdict.lostBytes()).isTrue();
    }

    private static List<Integer> lengths(FencedSegment... tail) {
        Verdict verdict = Verdict.of(List.of(tail));
        assertThat(verdict.lostBytes()).isFalse();
        return verdict.seals().stream().map(AdvanceLog.Seal::length).toList();
    }

    private static FencedSegment segment(long id, Fence.Replica... replicas) {
        int[] backups = IntStream.range(0, replicas.length).toArray();
        return new FencedSegment(new VirtualSegment(id, backups, VirtualSegment.OPEN), List.of(replicas));
    }

    private static Fence.Replica replica(int length, long predecessorId, int predecessorLength) {
        return new Fence.Replica(length, predecessorId, predecessorLength);
    }
}
