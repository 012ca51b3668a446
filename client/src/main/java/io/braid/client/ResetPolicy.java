package io.braid.client;

/** What a consumer does when the records at its position have been trimmed away or have passed their retention. */
public enum ResetPolicy {
    /** A poll throws a {@link BehindStartException}, and the lane rests until a seek. */
    FAIL,
    /** It goes on at the oldest record that is kept. */
    EARLIEST,
    /** It goes on after the newest record. */
    LATEST
}
