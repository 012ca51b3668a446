package io.braid.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.flink.BraidOffsets;
import io.braid.flink.BraidSourceBuilder;
import io.braid.flink.Flink;
import io.braid.node.EmbeddedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Rig.Resolver.class)
class RecoveryTest {
    private static final Set<String> FAILED_ON = ConcurrentHashMap.newKeySet();

    @TempDir
    Path savepoints;

    @Test
    void aFailedSubtaskGoesOnFromItsCheckpointAndGetsItsLaterSplitsAgain(Rig rig) {
        String first = rig.create("a", 2);
        rig.write(first, 0, "a0");
        rig.write(first, 1, "a1");
        BraidSourceBuilder<String> source = rig.source().setStreamPattern(rig.pattern(".*"));
        Job job = rig.start(rig.read(source, 2, Flink.restarting(1), WatermarkStrategy.noWatermarks())
                .map(RecoveryTest::failOnceOnPoison));
        job.awaitValues("a0", "a1");
        job.checkpoint();

        rig.write(first, 0, "again");
        job.awaitValues("a0", "a1", "again");
        rig.write(rig.create("b", 1), 0, "poison", "b");

        job.awaitValues("a0", "a1", "again", "again", "poison", "b");
    }

    @Test
    void rescalesAndReadsWhatAppearedMeanwhileFromItsStart(Rig rig) {
        String stream = rig.create("a", 4);
        BraidSourceBuilder<String> source =
                rig.source().setStreamPattern(rig.pattern(".*")).setStartingOffsets(BraidOffsets.latest());
        Job job = rig.start(source, 2);
        job.awaitMetric("braid.splits", 4);

        for (int parallelism : new int[] {4, 1}) {
            Configuration restore = job.stopWithSavepoint(savepoints);
            List<String> values = Rig.numbered(parallelism + "-", 5);
            for (int streamlet = 0; streamlet < 4; streamlet++) {
                rig.write(stream, streamlet, values.get(streamlet));
            }
            rig.write(rig.create("new" + parallelism, 1), 0, values.get(4));

            job = rig.start(source, parallelism, restore);

            job.awaitValues(values.toArray(String[]::new));
            assertThat(job.elements().stream().map(Job.Element::subtask).distinct())
                    .hasSize(parallelism);
        }
    }

    @Test
    void aRestoredJobFollowsItsNewListOfStreams(Rig rig) {
        String dropped = rig.create("dropped", 1);
        String kept = rig.create("kept", 1);
        String added = rig.create("added", 1);
        rig.writeAt(dropped, 0, 1);
        rig.writeAt(kept, 0, 2);
        rig.writeAt(added, 0, 30);
        Job before = rig.start(rig.source().setStreams(dropped, kept), 1);
        before.awaitValues("1", "2");
        Configuration restore = before.stopWithSavepoint(savepoints);
        rig.writeAt(dropped, 0, 10);
        rig.writeAt(kept, 0, 20);

        Job after = rig.start(rig.read(
                rig.source().setStreams(kept, added), 1, restore, WatermarkStrategy.forMonotonousTimestamps()));

        after.awaitValues("20", "30");
        after.await(() -> assertThat(after.watermark()).isEqualTo(19));
        assertThat(after.metric("braid.splits")).isEqualTo(2);
    }

    @Test
    void aRestoredJobKeepsItsStopAndRereadsNoFinishedSplit(Rig rig) {
        String stream = rig.create("a", 2);
        rig.write(stream, 0, "finished");
        BraidSourceBuilder<String> source = rig.source()
                .setStreams(stream)
                .setBounded(BraidOffsets.at(List.of(new Position(stream, 0, 0, 1), new Position(stream, 1, 0, 1))));
        Job before = rig.start(source, 1);
        before.awaitValues("finished");
        Configuration restore = before.stopWithSavepoint(savepoints);
        rig.write(stream, 1, "last", "too late");

        assertThat(rig.start(source, 2, restore).awaitEnd()).containsExactly("last");
    }

    @Test
    void recordsThatAreTrimmedWhileTheJobIsDownAreALoss(Rig rig) {
        String stream = rig.create("a", 1);
        rig.write(stream, 0, "read");
        BraidSourceBuilder<String> source = rig.source().setStreams(stream);
        Job before = rig.start(source, 1);
        before.awaitValues("read");
        Configuration restore = before.stopWithSavepoint(savepoints);
        rig.write(stream, 0, "trimmed", "kept");
        rig.admin.trimStream(stream, Start.offset(2));

        Job strict = rig.start(source, 1, restore);
        Job lenient = rig.start(source.setFailOnLoss(false), 1, restore);

        assertThat(strict.awaitFailure()).contains("BehindStartException", stream, "setFailOnLoss(false)");
        assertThat(strict.values()).isEmpty();
        lenient.awaitValues("kept");
        assertThat(lenient.metric("braid.lossesSkipped")).isEqualTo(1);
    }

    @Test
    void refusesTheStateOfAnotherCluster(Rig rig) {
        String stream = rig.create("a", 1);
        BraidSourceBuilder<String> source = rig.source().setStreamPattern(rig.pattern("a"));
        rig.write(stream, 0, "here");
        Job before = rig.start(source, 1);
        before.awaitValues("here");
        Configuration restore = before.stopWithSavepoint(savepoints);

        try (EmbeddedCluster other = EmbeddedCluster.start(1)) {
            assertThat(rig.start(source.setServers(other.servers()), 1, restore).awaitFailure())
                    .contains("is of the Braid cluster "
                            + rig.admin.clusterStatus().clusterId());
        }
    }

    private static String failOnceOnPoison(String value) {
        if (value.equals("poison") && FAILED_ON.add(value)) {
            throw new IllegalStateException("This failure is part of the test.");
        }
        return value;
    }
}
