package io.braid.internal.broker.lane;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Sequence;
import io.braid.internal.protocol.message.ProducerRow;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProducerStateTest {
    private record Sent(int sequence, long offset) {}

    @Test
    void everyUnacknowledgedChunkKeepsItsOffsetInLittleSpace() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            ProducerState state = new ProducerState();
            ArrayDeque<Sent> unacknowledged = new ArrayDeque<>();
            int sequence = Integer.MAX_VALUE - random.nextInt(5000);
            long offset = 0;
            for (int i = 0; i < 300; i++) {
                while (!unacknowledged.isEmpty() && random.nextInt(2) == 0) {
                    unacknowledged.remove();
                }
                int records = 1 + random.nextInt(50);
                offset += random.nextBoolean() ? 0 : random.nextInt(100);
                unacknowledged.add(new Sent(sequence, offset));
                int lowest = unacknowledged.element().sequence;
                state.record(sequence, records, offset, lowest, i);
                sequence = Sequence.add(sequence, records);
                offset += records;

                ProducerRow row = state.toRow(1, 1);
                state = random.nextBoolean() ? state : new ProducerState(row);
                assertThat(row.runs().length).isLessThanOrEqualTo(2 * unacknowledged.size());
                assertThat(state.nextSequence()).isEqualTo(sequence);
                assertThat(state.offsetOf(Sequence.add(lowest, -1))).isEqualTo(-1);
                for (Sent sent : unacknowledged) {
                    assertThat(state.offsetOf(sent.sequence)).isEqualTo(sent.offset);
                }
            }
        }
    }

    @Test
    void aChunkThatALossTookHasNoOffset() {
        ProducerState state = new ProducerState();
        state.record(0, 10, 100, 0, 0);
        state.record(20, 10, 120, 0, 0);
        assertThat(IntStream.of(0, 10, 20).mapToLong(state::offsetOf)).containsExactly(100L, -1L, 120L);
    }

    @Test
    void aRowWithoutAWholeRunStillTakesChunks() {
        for (long[] runs : List.of(new long[0], new long[1])) {
            ProducerState state = new ProducerState(new ProducerRow(1, 1, 5, 0, runs, 0));

            state.record(5, 1, 70, 5, 0);

            assertThat(state.offsetOf(5)).isEqualTo(70);
        }
    }

    @Test
    void theRowThatAStateWasMadeFromStaysAsItIs() {
        ProducerRow row = new ProducerRow(1, 1, 5, 0, new long[] {0, 10}, 0);

        new ProducerState(row).record(5, 1, 15, 5, 0);

        assertThat(row.runs()).containsExactly(0, 10);
    }

    @Test
    void aProducerAloneOnItsLaneNeedsOneRunForBillionsOfRecords() {
        ProducerState state = new ProducerState();
        int sequence = 0;
        for (long offset = 0; offset < 5_000_000_000L; offset += 1_000_000) {
            state.record(sequence, 1_000_000, offset, sequence, 0);
            assertThat(state.offsetOf(sequence)).isEqualTo(offset);
            sequence = Sequence.add(sequence, 1_000_000);
        }
        assertThat(state.toRow(1, 1).runs()).hasSize(2);
    }
}
