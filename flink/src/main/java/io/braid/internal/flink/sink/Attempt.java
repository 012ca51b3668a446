package io.braid.internal.flink.sink;

import io.braid.internal.client.Arguments;
import java.util.UUID;

/**
 * One run of an exactly-once subtask, from its start to its end or failure, and a writer's whole state. A checkpoint
 * holds transactions only of the attempts that took it, since committers finish with the restored ones before they run.
 *
 * @param id is random, and is in the note of each transaction that the attempt prepares
 */
public record Attempt(TransactionalIds ids, int subtask, int parallelism, UUID id) {
    public Attempt {
        Arguments.inRange("A subtask", subtask, 0, parallelism - 1L);
    }

    /** Whether it answers for the id with this index: its own, or one that a higher parallelism has left behind. */
    boolean answersFor(int index) {
        return index != TransactionalIds.FOREIGN && index % parallelism == subtask;
    }
}
