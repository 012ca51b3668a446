package io.braid.internal.protocol.access;

import io.braid.internal.protocol.message.Failure;

/** One side of a login does not believe the other. */
public final class LoginException extends Exception {
    private final transient Failure failure;

    public LoginException(Failure failure) {
        super(failure.message(), null, false, false);
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }
}
