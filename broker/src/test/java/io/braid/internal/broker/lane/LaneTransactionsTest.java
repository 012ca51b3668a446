package io.braid.internal.broker.lane;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LaneTransactionsTest {
    @Test
    void abortedRangesInAnyOrderAndOverlapHideExactlyTheirOffsets() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            LaneTransactions lane = new LaneTransactions();
            boolean[][] hidden = new boolean[3][80];
            for (int i = random.nextInt(25); i > 0; i--) {
                int producer = random.nextInt(3);
                int first = random.nextInt(70);
                int end = first + random.nextInt(1, 8);
                Arrays.fill(hidden[producer], first, end, true);
                lane.addAborted(new TransactionRow(1, producer, TransactionRow.ABORTED, first, end));
            }

            int runs = 0;
            for (int producer = 0; producer < 3; producer++) {
                for (int offset = 0; offset < 80; offset++) {
                    assertThat(lane.fateOf(producer, offset) == LaneTransactions.Fate.ABORTED)
                            .as("seed %d", seed)
                            .isEqualTo(hidden[producer][offset]);
                    runs += hidden[producer][offset] && !hidden[producer][offset + 1] ? 1 : 0;
                }
            }
            assertThat(lane.size()).as("seed %d", seed).isEqualTo(runs);
        }
    }
}
