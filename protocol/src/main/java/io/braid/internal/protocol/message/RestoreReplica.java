package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Makes a backup hold a verified, synced and sealed copy of a segment. It checks what it has, and takes each entry that
 * it lacks from the first source that has it intact. Nothing that it had is given up before the whole copy is synced.
 * Fails, and may be tried again, when an entry is lacking and some source could not be asked.
 *
 * @param sources the segment's other replicas that are up
 */
public record RestoreReplica(int logId, long segmentId, int length, List<NodeAddress> sources)
        implements Request<RestoreReplica.Result> {
    /** The copy is made when {@code intactBytes} is the length. Otherwise nobody has the entry that starts there. */
    public record Result(int intactBytes) {}

    @Override
    public int waitMillis() {
        return 600_000;
    }
}
