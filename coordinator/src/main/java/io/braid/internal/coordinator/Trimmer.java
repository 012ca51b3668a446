package io.braid.internal.coordinator;

import io.braid.internal.protocol.rpc.Reply;
import java.util.Set;
import java.util.TreeSet;

/** Drops the surplus members of sealed segments, a batch at a time. */
final class Trimmer {
    private static final int MAX_BATCH = 4096;

    private final Proposals proposals;
    private final Set<Long> due = new TreeSet<>();
    private boolean proposing;

    Trimmer(Proposals proposals) {
        this.proposals = proposals;
    }

    void setDue(long segmentId, boolean hasSurplus) {
        if (hasSurplus) {
            due.add(segmentId);
        } else {
            due.remove(segmentId);
        }
    }

    /** A segment stays due until it is seen without a surplus, so a lost command is proposed again. */
    void tick() {
        if (!proposing && !due.isEmpty()) {
            proposing = true;
            long[] batch =
                    due.stream().limit(MAX_BATCH).mapToLong(Long::longValue).toArray();
            proposals.write(
                    new Command.TrimReplicas(batch), Reply.of(done -> proposing = false, failure -> proposing = false));
        }
    }
}
