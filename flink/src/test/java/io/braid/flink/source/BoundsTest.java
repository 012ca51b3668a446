package io.braid.flink.source;

import static io.braid.flink.BraidOffsets.at;
import static io.braid.flink.BraidOffsets.latest;
import static io.braid.flink.BraidOffsets.sealed;
import static io.braid.flink.BraidOffsets.time;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Isolation;
import io.braid.client.Position;
import io.braid.client.TransactionalProducer;
import io.braid.flink.BraidOffsets;
import io.braid.flink.BraidSourceBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.Resolver.class)
class BoundsTest {
    private static final Configuration BATCH =
            new Configuration().set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);

    @Test
    void readsFromTheEarliestKeptRecordToTheLatest(Rig rig) {
        String first = rig.create("a", 3);
        String second = rig.create("b", 1);
        rig.write(first, 0, "trimmed", "a0");
        rig.write(first, 2, "a2");
        rig.write(second, 0, "b");
        rig.write(rig.create("unnamed", 1), 0, "unnamed");
        rig.admin.trimLanes(List.of(new Position(first, 0, 0, 1)));

        Job job = rig.start(rig.source().setStreams(first, second).setBounded(latest()), 4);

        assertThat(job.awaitEnd()).containsExactlyInAnyOrder("a0", "a2", "b");
    }

    @Test
    void startsAtTheLatestButReadsLaterStreamsWhole(Rig rig) {
        String stream = rig.create("a", 2);
        rig.write(stream, 0, "old");
        Job job = rig.start(rig.source().setStreamPattern(rig.pattern(".*")).setStartingOffsets(latest()), 1);
        job.awaitMetric("braid.splits", 2);

        rig.write(stream, 0, "new");
        rig.write(rig.create("b", 1), 0, "later");

        job.awaitValues("new", "later");
    }

    @Test
    void readsBetweenTwoTimes(Rig rig) {
        String stream = rig.create("a", 3);
        rig.writeAt(stream, 0, 10, 20, 30, 40);
        rig.writeAt(stream, 1, 5, 25);
        rig.writeAt(stream, 2, 1);

        Job job = rig.start(
                rig.source()
                        .setStreams(stream)
                        .setStartingOffsets(time(Instant.ofEpochMilli(20)))
                        .setUnbounded(time(Instant.ofEpochMilli(40))),
                1);

        assertThat(job.awaitEnd()).containsExactlyInAnyOrder("20", "25", "30");
        assertThat(job.elements()).allMatch(element -> element.timestamp() == Long.parseLong(element.value()));
    }

    @Test
    void readsBetweenGivenOffsetsAndWaitsForAStopThatIsNotWrittenYet(Rig rig) {
        String stream = rig.create("a", 3);
        rig.write(stream, 0, "a0", "a1", "a2", "a3");
        rig.write(stream, 1, "b0");
        rig.write(stream, 2, "without a stop");
        Job job = rig.start(
                rig.source()
                        .setStreams(stream)
                        .setStartingOffsets(at(List.of(new Position(stream, 0, 0, 1))))
                        .setBounded(at(List.of(new Position(stream, 0, 0, 3), new Position(stream, 1, 0, 2)))),
                2);
        job.awaitValues("a1", "a2", "b0");

        rig.write(stream, 1, "b1", "b2");

        assertThat(job.awaitEnd()).containsExactlyInAnyOrder("a1", "a2", "b0", "b1");
    }

    @Test
    void endsWhenEveryStreamIsSealedEvenWithoutPeriodicDiscovery(Rig rig) {
        String first = rig.create("a", 2);
        rig.write(first, 1, "a");
        Job job = rig.start(
                rig.source()
                        .setStreamPattern(rig.pattern(".*"))
                        .setDiscoveryInterval(Duration.ZERO)
                        .setBounded(sealed()),
                3);
        job.awaitValues("a");

        String second = rig.create("b", 1);
        rig.write(second, 0, "b");
        rig.admin.sealStream(first);
        job.awaitValues("a", "b");
        rig.write(second, 0, "last");
        rig.admin.sealStream(second);

        assertThat(job.awaitEnd()).containsExactlyInAnyOrder("a", "b", "last");
    }

    @Test
    void readsAbortedRecordsOnlyWhenAskedTo(Rig rig) {
        String stream = rig.create("a", 1);
        try (TransactionalProducer producer = rig.braid.producer().buildTransactional(rig.name("writer"))) {
            producer.begin();
            producer.send(stream, "committed".getBytes(UTF_8));
            producer.commit();
            producer.begin();
            producer.send(stream, "aborted".getBytes(UTF_8)).join();
            producer.abort();
        }
        BraidOffsets end = at(List.of(new Position(stream, 0, 0, 2)));
        BraidSourceBuilder<String> source = rig.source().setStreams(stream).setBounded(end);

        Job committed = rig.start(source, 1);
        Job all = rig.start(source.setIsolation(Isolation.READ_UNCOMMITTED), 1);

        assertThat(committed.awaitEnd()).containsExactly("committed");
        assertThat(all.awaitEnd()).containsExactly("committed", "aborted");
    }

    @Test
    void subtasksShareALanesGroupsOnlyInBatchMode(Rig rig) {
        String stream = rig.create("a", 1);
        List<String> values = Rig.numbered("x".repeat(200), 800);
        for (int from = 0; from < values.size(); from += 40) {
            rig.write(stream, 0, values.subList(from, from + 40));
        }
        assertThat(rig.admin.listGroups(stream, 0)).hasSizeGreaterThan(6);
        List<String> wanted = values.subList(150, 777);
        BraidSourceBuilder<String> source = rig.source()
                .setStreams(stream)
                .setStartingOffsets(at(List.of(new Position(stream, 0, 0, 150))))
                .setBounded(at(List.of(new Position(stream, 0, 0, 777))));

        Job batch = rig.start(source, 3, BATCH);
        Job streaming = rig.start(source, 2);
        Job ordered = rig.start(source.setSplitByGroup(false), 2, BATCH);

        assertThat(batch.awaitEnd()).containsExactlyInAnyOrderElementsOf(wanted);
        assertThat(batch.elements()).extracting(Job.Element::subtask).containsOnly(0, 1, 2);
        for (Job job : List.of(streaming, ordered)) {
            assertThat(job.awaitEnd()).isEqualTo(wanted);
            assertThat(job.elements()).extracting(Job.Element::subtask).containsOnly(0);
        }
    }

    @Test
    void failsOnWhatDoesNotExist(Rig rig) {
        String stream = rig.create("a", 1);

        Job noStream = rig.start(rig.source().setStreams(stream, rig.name("missing")), 1);
        Job noLane = rig.start(
                rig.source().setStreams(stream).setStartingOffsets(at(List.of(new Position(stream, 1, 0, 0)))), 1);
        Job noOffset = rig.start(
                rig.source().setStreams(stream).setStartingOffsets(at(List.of(new Position(stream, 0, 0, 99)))), 1);

        assertThat(noStream.awaitFailure()).contains("cannot find its lanes", rig.name("missing"));
        assertThat(noLane.awaitFailure()).contains(stream + "/1/0", "no such lane");
        assertThat(noOffset.awaitFailure()).containsPattern("BraidException: .*99");
    }
}
