package io.braid.flink.source;

import static org.apache.flink.api.common.eventtime.WatermarkStrategy.forMonotonousTimestamps;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.flink.BraidSourceBuilder;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.Resolver.class)
class WatermarksTest {
    @Test
    void theSlowestLaneSetsTheWatermarkUntilItIsSealed(Rig rig) {
        String fast = rig.create("fast", 1);
        String slow = rig.create("slow", 1);
        rig.writeAt(fast, 0, 1000, 2000);
        Job job = start(rig, 1, forMonotonousTimestamps());
        job.awaitValues("1000", "2000");

        rig.writeAt(slow, 0, 10);
        job.await(() -> assertThat(job.watermark()).isEqualTo(9));
        rig.writeAt(slow, 0, 500);
        job.await(() -> assertThat(job.watermark()).isEqualTo(499));
        rig.admin.sealStream(slow);
        job.await(() -> assertThat(job.watermark()).isEqualTo(1999));

        assertThat(job.elements()).allMatch(element -> element.watermark() < element.timestamp());
    }

    @Test
    void neitherAnIdleLaneNorASubtaskWithoutLanesHoldsTheWatermarkBack(Rig rig) {
        rig.writeAt(rig.create("a", 2), 0, 1000);
        WatermarkStrategy<String> watermarks = forMonotonousTimestamps();

        Job job = start(rig, 3, watermarks.withIdleness(Duration.ofMillis(100)));

        job.await(() -> assertThat(job.watermark()).isEqualTo(999));
    }

    @Test
    void aSubtaskWhoseLastLaneHasEndedDoesNotHoldTheWatermarkBack(Rig rig) {
        String ending = rig.create("ending", 1);
        rig.writeAt(ending, 0, 10);
        rig.writeAt(rig.create("open", 1), 0, 1000);
        Job job = start(rig, 2, forMonotonousTimestamps());
        job.await(() -> assertThat(job.watermark()).isEqualTo(9));

        rig.admin.sealStream(ending);

        job.await(() -> assertThat(job.watermark()).isEqualTo(999));
    }

    @Test
    void alignmentPausesALaneThatRunsAheadAtTheVeryRecord(Rig rig) {
        String stream = rig.create("a", 2);
        rig.writeAt(stream, 0, 100);
        rig.writeAt(stream, 1, 100);
        WatermarkStrategy<String> watermarks = context -> new EachRecord();
        Job job = rig.start(rig.read(
                rig.source().setStreams(stream),
                1,
                new Configuration(),
                watermarks.withWatermarkAlignment("all", Duration.ofMillis(50), Duration.ofMillis(10))));
        job.awaitValues("100", "100");
        job.awaitMetric("watermarkAlignmentDrift", -50);

        rig.writeAt(stream, 0, 140, 1000, 1001, 5000, 5001);
        job.awaitValues("100", "100", "140", "1000");
        rig.writeAt(stream, 1, 101);
        job.awaitValues("100", "100", "140", "1000", "101");
        rig.writeAt(stream, 1, 990);
        job.awaitValues("100", "100", "140", "1000", "101", "990", "1001", "5000");
        rig.writeAt(stream, 1, 4990);

        job.await(() -> assertThat(job.values()).endsWith("101", "990", "1001", "5000", "4990", "5001"));
    }

    /** The sink's one subtask has the lowest watermark of the source's. */
    private static Job start(Rig rig, int parallelism, WatermarkStrategy<String> watermarks) {
        BraidSourceBuilder<String> source = rig.source().setStreamPattern(rig.pattern(".*"));
        return rig.start(rig.read(source, parallelism, new Configuration(), watermarks)
                .map(value -> value)
                .setParallelism(1));
    }

    private static final class EachRecord implements WatermarkGenerator<String> {
        @Override
        public void onEvent(String value, long timestamp, WatermarkOutput output) {
            output.emitWatermark(new Watermark(timestamp));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }
}
