package io.braid.internal.broker.chore;

import io.braid.internal.protocol.rpc.Reply;

/** Background work on one log, in steps. No two steps of a log overlap, so a step has the chain and the draft. */
public interface Chore {
    /** Does one step, if any is due, and then replies whether it did. */
    void step(Reply<Boolean> reply);

    /** How many steps it may take before the next chore has its turn. */
    default int stepsPerTurn() {
        return 1;
    }
}
