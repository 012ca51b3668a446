package io.braid.internal.protocol.entry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SequenceTest {
    @Test
    void distanceUndoesAddAcrossTheWrap() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            int from = Integer.MAX_VALUE - random.nextInt(1 << random.nextInt(31));
            int records = random.nextInt(1 << random.nextInt(30));
            int to = Sequence.add(from, records);
            assertThat(to).isNotNegative();
            assertThat(Sequence.distance(from, to)).isEqualTo(records);
            assertThat(Sequence.distance(to, from)).isEqualTo(-records);
        }
    }
}
