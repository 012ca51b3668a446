package io.braid.flink;

import static org.apache.flink.connector.base.DeliveryGuarantee.EXACTLY_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.TransactionToken;
import io.braid.flink.SinkSubtask.Snapshot;
import io.braid.internal.flink.sink.Attempt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of checkpoints that fail or go unannounced, and of restores at any parallelism. */
class SinkHistoryTest {
    private final SinkOutput output = new SinkOutput();
    private final BraidSink<String> sink = output.sink(EXACTLY_ONCE).build();
    private final JobID job = new JobID();
    private final List<SinkSubtask> started = new ArrayList<>();
    private final List<SinkSubtask> running = new ArrayList<>();
    private final List<TransactionToken> pending = new ArrayList<>();
    private Random random;
    private Snapshot completed = Snapshot.NONE;
    private long lastId;
    private int written;
    private int writtenAtCompleted;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("braid.sink.seeds", 2));
    }

    @AfterEach
    void close() {
        started.forEach(SinkSubtask::close);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachRecordOfTheLastCompletedCheckpointIsThereOnce(long seed) throws Exception {
        random = new Random(seed);
        restore();
        for (int step = 0; step < 40; step++) {
            switch (random.nextInt(8)) {
                case 0 -> restore();
                case 1 -> checkpoint(running.subList(0, random.nextInt(running.size() + 1)));
                case 2, 3 -> completeCheckpoint();
                default ->
                    running.get(random.nextInt(running.size()))
                            .write(Integer.toString(written++))
                            .flush();
            }
        }
        restore();

        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, writtenAtCompleted)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    private List<Attempt> checkpoint(List<SinkSubtask> reached) throws Exception {
        lastId++;
        List<Attempt> state = new ArrayList<>();
        for (SinkSubtask subtask : reached) {
            Snapshot part = subtask.checkpoint(lastId);
            state.addAll(part.state());
            pending.addAll(part.tokens());
        }
        return state;
    }

    private void completeCheckpoint() throws Exception {
        List<Attempt> state = checkpoint(running);
        completed = new Snapshot(lastId, state, List.copyOf(pending));
        writtenAtCompleted = written;
        List<TransactionToken> announced = pending.subList(0, random.nextInt(pending.size() + 1));
        running.get(0).commit(announced);
        announced.clear();
    }

    private void restore() throws Exception {
        running.stream().filter(subtask -> random.nextBoolean()).forEach(SinkSubtask::close);
        running.clear();
        int parallelism = 1 + random.nextInt(4);
        List<Attempt> state = new ArrayList<>(completed.state());
        Collections.shuffle(state, random);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, parallelism).boxed().toList());
        Collections.shuffle(order, random);
        for (int index : order) {
            List<Attempt> share = IntStream.range(0, state.size())
                    .filter(at -> at % parallelism == index)
                    .mapToObj(state::get)
                    .toList();
            running.add(new SinkSubtask(
                    sink, job, index, parallelism, new Snapshot(completed.checkpointId(), share, List.of())));
        }
        started.addAll(running);
        running.get(0).commit(completed.tokens());
        pending.clear();
        written = writtenAtCompleted;
        // A job that is submitted anew counts on from its checkpoint, and so uses ids again.
        lastId = random.nextBoolean() ? completed.checkpointId() : lastId;
    }
}
