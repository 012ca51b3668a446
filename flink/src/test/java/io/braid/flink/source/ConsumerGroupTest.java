package io.braid.flink.source;

import static io.braid.flink.BraidOffsets.at;
import static io.braid.flink.BraidOffsets.committed;
import static io.braid.flink.BraidOffsets.latest;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.ConsumerGroupMember;
import io.braid.client.Position;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.flink.BraidSourceBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Rig.Resolver.class)
class ConsumerGroupTest {
    @Test
    void getsThePositionsOfCompletedCheckpointsOnly(Rig rig) {
        String stream = rig.create("a", 2);
        rig.write(stream, 0, "a0", "a1");
        rig.write(stream, 1, "b0");
        Job job = rig.start(source(rig), 2);
        job.awaitValues("a0", "a1", "b0");
        assertThat(positions(rig)).isEmpty();

        job.checkpoint();
        job.awaitMetric("braid.commitsSucceeded", 2);
        rig.write(stream, 0, "a2");
        job.awaitValues("a0", "a1", "b0", "a2");
        job.close();

        assertThat(positions(rig))
                .containsExactlyInAnyOrder(new Position(stream, 0, 0, 2), new Position(stream, 1, 0, 1));
    }

    @Test
    void eachBoundedRunGoesOnWhereTheLastOneEnded(Rig rig) {
        String stream = rig.create("a", 2);
        BraidSourceBuilder<String> source =
                source(rig).setStartingOffsets(committed(ResetPolicy.EARLIEST)).setBounded(latest());
        Configuration checkpointing =
                new Configuration().set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(50));

        for (String value : List.of("first", "second")) {
            rig.write(stream, 0, value + " 0");
            rig.write(stream, 1, value + " 1");

            assertThat(rig.start(source, 2, checkpointing).awaitEnd())
                    .containsExactlyInAnyOrder(value + " 0", value + " 1");
        }
    }

    @Test
    void aLaneWithoutAPositionFailsTheJobOrFallsBack(Rig rig) {
        String stream = rig.create("a", 2);
        rig.write(stream, 0, "a0", "a1");
        rig.write(stream, 1, "b0", "b1");
        rig.admin.commitPositions(rig.name("group"), List.of(new Position(stream, 0, 0, 1)));
        BraidSourceBuilder<String> source = source(rig).setBounded(latest());

        Job strict = rig.start(source.setStartingOffsets(committed()), 1);
        Job earliest = rig.start(source.setStartingOffsets(committed(ResetPolicy.EARLIEST)), 1);
        Job latest = rig.start(source.setStartingOffsets(committed(ResetPolicy.LATEST)), 1);
        Job given = rig.start(source.setStartingOffsets(at(List.of(new Position(stream, 1, 0, 1)))), 1);

        assertThat(strict.awaitFailure()).contains("has no committed position", stream);
        assertThat(earliest.awaitEnd()).containsExactlyInAnyOrder("a1", "b0", "b1");
        assertThat(latest.awaitEnd()).containsExactly("a1");
        assertThat(given.awaitEnd()).containsExactlyInAnyOrder("a1", "b1");
    }

    @Test
    void aRestoredJobGoesByItsOwnState(Rig rig, @TempDir Path savepoints) {
        String stream = rig.create("a", 1);
        rig.write(stream, 0, "read");
        BraidSourceBuilder<String> source = source(rig).setStartingOffsets(committed(ResetPolicy.EARLIEST));
        Job before = rig.start(source, 1);
        before.awaitValues("read");
        Configuration restore = before.stopWithSavepoint(savepoints);
        rig.write(stream, 0, "next", "last");
        rig.admin.commitPositions(rig.name("group"), List.of(new Position(stream, 0, 0, 2)));

        rig.start(source, 1, restore).awaitValues("next", "last");
    }

    @Test
    void aConsumerGroupWithMembersRefusesCommitsAndTheJobGoesOn(Rig rig) {
        String stream = rig.create("a", 1);
        String other = rig.create("other", 1);
        rig.write(stream, 0, "a");
        rig.write(other, 0, "for the member");
        Job job = rig.start(rig.source().setStreams(stream).setConsumerGroup(rig.name("group")), 1);
        job.awaitValues("a");
        try (ConsumerGroupMember member = rig.braid
                .consumer()
                .streams(other)
                .from(Start.earliest())
                .consumerGroup(rig.name("group"))
                .build()) {
            job.await(() -> assertThat(member.poll(Duration.ofMillis(100))).isNotEmpty());
            job.checkpoint();
            job.awaitMetric("braid.commitsFailed", 1);
        }

        job.checkpoint();

        job.await(() -> assertThat(positions(rig)).contains(new Position(stream, 0, 0, 1)));
    }

    @Test
    void streamsThatEndedAndAreGoneLeaveNoPositionAndBlockNoOthers(Rig rig) {
        String kept = rig.create("kept", 1);
        List<String> doomed = List.of(rig.create("deleted", 1), rig.create("replaced", 1));
        rig.write(kept, 0, "kept");
        for (String stream : doomed) {
            rig.write(stream, 0, "old");
            rig.admin.sealStream(stream);
        }
        Job job = rig.start(source(rig).setDiscoveryInterval(Duration.ZERO), 1);
        job.awaitValues("kept", "old", "old");
        job.awaitMetric("braid.splits", 1);
        doomed.forEach(rig.admin::deleteStream);
        rig.create("replaced", 1);

        job.checkpoint();

        job.awaitMetric("braid.commitsSucceeded", 1);
        assertThat(positions(rig)).containsExactly(new Position(kept, 0, 0, 1));
    }

    private static BraidSourceBuilder<String> source(Rig rig) {
        return rig.source().setStreamPattern(rig.pattern(".*")).setConsumerGroup(rig.name("group"));
    }

    private static List<Position> positions(Rig rig) {
        return rig.admin.committedPositions(rig.name("group"));
    }
}
