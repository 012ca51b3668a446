package io.braid.internal.coordinator;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A log that a majority of the voters agrees on. It is called on the coordinator's loop, and calls back there.
 *
 * <p>The log is also the read barrier: once a voter has applied an entry that it proposed, it has applied everything
 * that was committed before the proposal.
 */
public interface Consensus {
    int MAX_ENTRY_BYTES = 5 << 20;

    /** Called once, before the voter starts. */
    void attach(StateMachine stateMachine);

    /**
     * Tries to append {@code entry}. Success shows as its being applied; {@code onFailure} runs when the attempt has
     * ended otherwise, in which case the entry may still be committed.
     */
    void propose(byte[] entry, Runnable onFailure);

    /** A voter's process is gone. If it was the leader, another is elected without waiting for a time-out. */
    void onVoterGone(int nodeId);

    /** Passes leadership on if this voter has it and another can take it. {@code then} runs either way, soon. */
    void handOver(Runnable then);

    /** What the log drives. An unchecked exception from it means that this voter cannot go on. */
    interface StateMachine {
        /** Applies the next committed entry. */
        void apply(byte[] entry);

        /** A voter leads from when it has applied every earlier leader's entries until it learns otherwise. */
        void onLeadership(boolean leading);

        /** Writes the state as of the last entry applied. */
        void snapshot(OutputStream out) throws IOException;

        /** Replaces all state. */
        void restore(InputStream in) throws IOException;
    }
}
