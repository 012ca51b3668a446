package io.braid.internal.broker.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Fence.Replica ABSENT = replica(0, 0, 0);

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
    void aHoleOnEveryReplicaIsALossThatSparesWhatFollowsIt() {
        Verdict verdict = judge(
                segment(1, replica(200, 0, 0)), segment(2, replica(150, 1, 100)), segment(3, replica(500, 2, 200)));
        assertThat(verdict.rulings()).extracting(Verdict.Ruling::length).containsExactly(100, 150, 500);
        assertThat(verdict.rulings()).extracting(Verdict.Ruling::lossy).containsExactly(false, true, false);
    }

    @Test
    void oneTrustedAnswerIsEnoughAndASilentBackupIsNotWaitedFor() {
        assertThat(lengths(segment(1, null, null, replica(100, 0, 0)), segment(2, null, ABSENT, null)))
                .containsExactly(100, 0);
        assertThat(judge(segment(1, replica(100, 0, 0)), segment(2, null, null, null)))
                .isNull();
    }

    @Test
    void replicasThatMayHaveLostSomethingAreAllHeardAndTheLongestIsAPossibleLoss() {
        Fence.Replica wiped = new Fence.Replica(0, 0, 0, Fence.Trust.UNKNOWN);
        Fence.Replica rebooted = new Fence.Replica(100, 0, 0, Fence.Trust.SYNCED);
        assertThat(judge(segment(1, wiped, rebooted, null))).isNull();
        assertThat(judge(segment(1, wiped, rebooted)).rulings())
                .singleElement()
                .matches(ruling -> ruling.length() == 100 && ruling.lossy());
        assertThat(Verdict.of(List.of(segment(1, wiped, rebooted, null)), Durability.FSYNC)
                        .rulings())
                .singleElement()
                .matches(ruling -> ruling.length() == 100 && !ruling.lossy());
    }

    private static Verdict judge(FencedSegment... tail) {
        return Verdict.of(List.of(tail), Durability.REPLICATED);
    }

    private static List<Integer> lengths(FencedSegment... tail) {
        List<Verdict.Ruling> rulings = judge(tail).rulings();
        assertThat(rulings).noneMatch(Verdict.Ruling::lossy);
        return rulings.stream().map(Verdict.Ruling::length).toList();
    }

    /** A null replica is one that has not answered. */
    private static FencedSegment segment(long id, Fence.Replica... replicas) {
        int[] backups = IntStream.range(0, replicas.length).toArray();
        TreeMap<Integer, Fence.Replica> answers = new TreeMap<>();
        IntStream.of(backups).filter(i -> replicas[i] != null).forEach(i -> answers.put(i, replicas[i]));
        return new FencedSegment(new VirtualSegment(id, backups, VirtualSegment.OPEN), answers);
    }

    private static Fence.Replica replica(int length, long predecessorId, int predecessorLength) {
        return new Fence.Replica(length, predecessorId, predecessorLength, Fence.Trust.ALL);
    }
}
