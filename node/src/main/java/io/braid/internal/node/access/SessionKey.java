package io.braid.internal.node.access;

import java.security.SecureRandom;

/** Ties a connection's fetch sessions to it, on whichever core it is. Only a connection with a user draws one. */
public final class SessionKey {
    /** A loop's own numbers can be worked out from the ids that it hands to clients. */
    private static final SecureRandom RANDOM = new SecureRandom();

    private long value;

    long value() {
        while (value == 0) {
            value = RANDOM.nextLong();
        }
        return value;
    }
}
