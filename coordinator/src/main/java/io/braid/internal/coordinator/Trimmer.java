package io.braid.internal.coordinator;

import io.braid.internal.protocol.rpc.Reply;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Has something dropped from sealed segments, a batch of them at a time. */
final class Trimmer {
    private static final int MAX_BATCH = 4096;

    private final Proposals proposals;
    private final Function<long[], Command> command;
    private final Set<Long> due = new TreeSet<>();
    private boolean proposing;

    Trimmer(Proposals proposals, Function<long[], Command> command) {
        this.command = command;
        this.proposals = proposals;
    }

    void setDue(long segmentId, boolean isDue) {
        if (isDue) {
            due.add(segmentId);
        } else {
            due.remove(segmentId);
        }
    }

    /** A segment stays due until it is seen to be otherwise, so a lost command is proposed again. */
    void tick() {
        if (!proposing && !due.isEmpty()) {
            proposing = true;
            long[] batch =
                    due.stream().limit(MAX_BATCH).mapToLong(Long::longValue).toArray();
            proposals.write(command.apply(batch), Reply.of(done -> proposing = false, failure -> proposing = false));
        }
    }
}
