package io.braid.internal.cli.perf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.StreamConfig;
import java.time.Duration;
import java.util.Random;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class LoadTest {

    @Test
    void windowHoldsEightChunksPerLane() {
        assertThat(workload(512, 1024, 100, 0).windowRecords()).isEqualTo(8 * 8);
    }

    @Test
    void windowHoldsARecordWhenTheBufferCannotCoverEveryLane() {
        assertThat(workload(100_000, 1024, 1 << 20, 0).windowRecords()).isEqualTo(1);
    }

    @Test
    void refusesARecordTooSmallForItsStamp() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> workload(1, 1024, 7, 0))
                .withMessageContaining("record size in bytes must be from 8");
    }

    /** A slot that was never written, or was read twice or not at all, shows in the maximum or in the count. */
    @Test
    void everySampleIsTimedOnceHoweverTheChunksFall() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            Workload workload = workload(1 + random.nextInt(600), 1024, 100, random.nextInt(2));
            int lane = random.nextInt(workload.lanes());
            Meters meters = new Meters();
            SendWindow window = new SendWindow(workload, meters);
            long startNanos = System.nanoTime();

            long sent = 0;
            for (long acknowledged = 0; acknowledged < 2000; ) {
                for (; sent - acknowledged < workload.windowRecords(); sent++) {
                    if (window.isSampled(lane, sent)) {
                        window.stamp(lane, sent, System.nanoTime());
                    }
                }
                int records = 1 + random.nextInt(workload.windowRecords());
                window.acknowledged(lane, records);
                acknowledged += records;
            }

            Histogram latencies = meters.ackLatency.getIntervalHistogram();
            assertThat(latencies.getTotalCount())
                    .as("seed %d", seed)
                    .isEqualTo(LongStream.range(1, window.acknowledgedRecords(lane))
                            .filter(round -> window.isSampled(lane, round))
                            .count());
            assertThat(latencies.getMaxValue()).isLessThan(2 * (System.nanoTime() - startNanos));
        }
    }

    @Test
    void failedRecordsFreeTheWindowButAreNotCountedAsAcknowledged() {
        Meters meters = new Meters();
        SendWindow window = new SendWindow(workload(4, 1024, 100, 0), meters);
        window.acknowledged(2, 5);
        window.failed(2, 3, new IllegalStateException("timed out"));

        window.awaitCompleted(2, 8);
        assertThat(meters.acknowledged.sum()).isEqualTo(5);
        assertThat(window.acknowledgedRecords(2)).isEqualTo(5);
        assertThat(meters.firstFailure.get()).hasMessage("timed out");
    }

    @Test
    void aLoadWithMissingSurplusOrFailedRecordsIsAnError() {
        assertThatThrownBy(new Totals(10, 0, 2, 0, null)::requireComplete).hasMessageStartingWith("2 of 10");
        assertThatThrownBy(new Totals(10, 0, 0, 1, null)::requireComplete).hasMessageStartingWith("1 more");
        assertThatThrownBy(new Totals(10, 3, 0, 0, new IllegalStateException("No broker."))::requireComplete)
                .hasMessage("10 records were acknowledged and 3 failed: No broker.");
    }

    private static Workload workload(int streams, int chunkBytes, int recordBytes, long rate) {
        return new Workload(streams, StreamConfig.defaults(), 1, 0, chunkBytes, recordBytes, Duration.ZERO, rate);
    }
}
