package io.braid.flink;

import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.apache.flink.connector.base.DeliveryGuarantee.EXACTLY_ONCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.BraidException;
import io.braid.client.TransactionalProducer;
import io.braid.flink.SinkSubtask.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A subtask that has "failed" here is left running, as one on a lost machine would be. */
class SinkRecoveryTest {
    private final SinkOutput output = new SinkOutput();
    private final List<SinkSubtask> started = new ArrayList<>();
    private BraidSink<String> sink = output.sink(EXACTLY_ONCE).build();
    private JobID job = new JobID();

    @AfterEach
    void close() {
        started.forEach(SinkSubtask::close);
    }

    @Test
    void recordsShowAtTheCommitAndAnIdleCheckpointHasNoTransaction() throws Exception {
        SinkSubtask subtask = start(0, 1, Snapshot.NONE);
        assertThat(subtask.checkpoint(1).tokens()).isEmpty();
        Snapshot second = subtask.write("a", "b").checkpoint(2);
        assertThat(output.committed()).isEmpty();

        subtask.commit(second.tokens());
        subtask.commit(second.tokens());

        assertThat(output.committed()).containsExactlyInAnyOrder("a", "b");
        assertThat(subtask.checkpoint(3).tokens()).isEmpty();
    }

    @Test
    void aRestoreKeepsWhatFailedCheckpointsPassedOnAndAbortsWhatCameLater() throws Exception {
        SinkSubtask old = start(0, 1, Snapshot.NONE);
        Snapshot failed = old.write("a").checkpoint(2);
        Snapshot completed = old.write("b").checkpoint(5);
        old.write("prepared").checkpoint(9);
        old.write("open").flush();

        start(0, 1, completed).commit(join(failed, completed).tokens());

        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed()).containsExactlyInAnyOrder("a", "b");
        assertFenced(old);
    }

    @Test
    void scalingDownClearsAndFencesTheIdsThatAreLeft() throws Exception {
        List<SinkSubtask> old = new ArrayList<>();
        List<Snapshot> taken = new ArrayList<>();
        for (int index = 0; index < 4; index++) {
            old.add(start(index, 4, Snapshot.NONE));
            taken.add(old.get(index).write("kept" + index).checkpoint(1));
        }
        old.get(2).write("prepared").checkpoint(2);
        old.get(2).write("open").flush();
        old.get(3).commit(taken.get(3).tokens());

        SinkSubtask first = start(0, 2, join(taken.get(0), taken.get(3)));
        Snapshot fresh = first.write("new").checkpoint(2);
        start(1, 2, join(taken.get(1), taken.get(2)));
        first.commit(join(join(taken.toArray(Snapshot[]::new)), fresh).tokens());

        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed()).containsExactlyInAnyOrder("kept0", "kept1", "kept2", "kept3", "new");
        assertFenced(old.get(2));
        assertFenced(old.get(3));
    }

    @Test
    void aSlowSubtaskSparesWhatAnotherHasPreparedSinceTheRestore() throws Exception {
        Snapshot zero = start(0, 2, Snapshot.NONE).checkpoint(1);
        Snapshot one = start(1, 2, Snapshot.NONE).checkpoint(1);

        SinkSubtask quick = start(0, 2, one);
        Snapshot next = quick.write("a").checkpoint(2);
        start(1, 2, zero);
        quick.commit(next.tokens());

        assertThat(output.committed()).containsExactly("a");
    }

    @Test
    void aLaterSavepointClearsWhatARunFromAnEarlierOneLeft() throws Exception {
        SinkSubtask original = start(0, 1, Snapshot.NONE);
        Snapshot early = original.checkpoint(1);
        Snapshot late = original.write("a").checkpoint(7);
        original.commit(late.tokens());
        start(0, 2, early).write("branch").checkpoint(2);
        start(1, 2, new Snapshot(1, List.of(), List.of())).write("branch").checkpoint(2);

        start(0, 1, late).commit(late.tokens());

        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed()).containsExactly("a");
    }

    @Test
    void aRestartBeforeTheFirstCheckpointAbortsTheJobsOwnTransactions() throws Exception {
        start(0, 1, Snapshot.NONE).write("a").checkpoint(1);

        start(0, 1, Snapshot.NONE);

        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed()).isEmpty();
    }

    @Test
    void aNewJobRefusesToAbortWhatAnothersCheckpointMayHold() throws Exception {
        SinkSubtask other = start(0, 1, Snapshot.NONE);
        Snapshot retained = other.write("a").checkpoint(1);
        job = new JobID();

        assertThatThrownBy(() -> start(0, 1, Snapshot.NONE))
                .hasMessageContainingAll("not this job's", "braid transaction list " + output.name + "/");

        assertThat(other.write("not fenced").checkpoint(2).tokens()).hasSize(1);
        start(0, 1, retained).commit(retained.tokens());
        assertThat(output.committed()).containsExactly("a");
    }

    @Test
    void aTransactionThatNoSinkPreparedIsRefusedAndKept() {
        try (TransactionalProducer stranger = SharedCluster.braid().producer().buildTransactional(output.name + "/0")) {
            stranger.begin();
            stranger.send(output.name, new byte[1]);
            stranger.prepare("by hand");
        }

        assertThatThrownBy(() -> start(0, 1, new Snapshot(3, List.of(), List.of())))
                .hasMessageContaining("by hand");
        assertThat(SharedCluster.braid().admin().abortTransactions(output.name + "/"))
                .isOne();
    }

    @Test
    void prefixesThatBeginAlikeDoNotMeet() throws Exception {
        List<Snapshot> taken = new ArrayList<>();
        for (String suffix : List.of("/0", "/", "0", "")) {
            sink = output.sink(EXACTLY_ONCE)
                    .setTransactionalIdPrefix(output.name + suffix)
                    .build();
            taken.add(start(0, 1, Snapshot.NONE).write("from " + suffix).checkpoint(1));
        }

        started.get(0).commit(join(taken.toArray(Snapshot[]::new)).tokens());

        assertThat(output.committed()).containsExactlyInAnyOrder("from /0", "from /", "from 0", "from ");
    }

    @Test
    void aCopyUnderAnotherGuaranteeCommitsTheSavepointAndLeavesTheOriginalRunning() throws Exception {
        SinkSubtask original = start(0, 1, Snapshot.NONE);
        Snapshot savepoint = original.write("a").checkpoint(1);
        Snapshot next = original.write("b").checkpoint(2);
        sink = output.sink(AT_LEAST_ONCE).build();

        start(0, 1, savepoint).commit(savepoint.tokens());
        assertThat(output.committed()).containsExactly("a");

        original.commit(next.tokens());
        assertThat(output.committed()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aCommitOfAnAbortedTransactionFails() throws Exception {
        SinkSubtask subtask = start(0, 1, Snapshot.NONE);
        Snapshot taken = subtask.write("a").checkpoint(1);
        SharedCluster.braid().admin().abortTransaction(taken.tokens().get(0));

        assertThatThrownBy(() -> subtask.commit(taken.tokens()))
                .hasMessageContaining(taken.tokens().get(0).toString())
                .cause()
                .hasMessageContaining("its records are missing");
    }

    @Test
    void aTimeOutFailsTheNextCheckpointAndSparesWhatIsPrepared() throws Exception {
        sink = output.sink(EXACTLY_ONCE)
                .setTransactionTimeout(Duration.ofSeconds(2))
                .build();
        SinkSubtask subtask = start(0, 1, Snapshot.NONE);
        Snapshot taken = subtask.write("a").checkpoint(1);
        subtask.write("late").flush();

        CommonTestUtils.waitUntilCondition(() -> output.undecided().size() == 1);

        assertThatThrownBy(() -> subtask.checkpoint(2)).hasMessageContaining("time");
        start(0, 1, taken).commit(taken.tokens());
        assertThat(output.committed()).containsExactly("a");
    }

    @Test
    void closingAbortsTheOpenTransactionAndKeepsThePrepared() throws Exception {
        SinkSubtask subtask = start(0, 1, Snapshot.NONE);
        Snapshot taken = subtask.write("a").checkpoint(1);
        subtask.write("open").flush().close();

        subtask.commit(taken.tokens());

        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed()).containsExactly("a");
    }

    private SinkSubtask start(int index, int parallelism, Snapshot restored) throws IOException {
        SinkSubtask subtask = new SinkSubtask(sink, job, index, parallelism, restored);
        started.add(subtask);
        return subtask;
    }

    private static void assertFenced(SinkSubtask zombie) {
        assertThatThrownBy(() -> zombie.write("zombie").checkpoint(100))
                .rootCause()
                .isInstanceOfSatisfying(
                        BraidException.class, e -> assertThat(e.reason()).isEqualTo(BraidException.Reason.FENCED));
    }

    private static Snapshot join(Snapshot... parts) {
        return new Snapshot(
                parts[parts.length - 1].checkpointId(),
                Stream.of(parts).flatMap(part -> part.state().stream()).toList(),
                Stream.of(parts).flatMap(part -> part.tokens().stream()).toList());
    }
}
