package io.braid.internal.protocol.access;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A node's side of logging in. Any thread may use it. */
public interface Logins {
    /** It is the same for an unknown user, so that nobody can find out which there are. */
    Failure WRONG = ErrorCode.NOT_AUTHENTICATED.because("The user name or the password is wrong.");

    /** One attempt. It belongs to one thread at a time. */
    interface Proof {
        /** Answers the caller's next message, or throws with why it is not let in. */
        byte[] answer(byte[] token) throws LoginException;

        /** Null until the caller has proved who it is. */
        @Nullable
        User user();
    }

    /** Null unless it is one of {@link Scram#MECHANISMS}. */
    @Nullable
    Proof beginScram(String mechanism);

    /** Its answer takes milliseconds of work, which belong on {@link #hasher}. */
    Proof beginPlain();

    /** It throws a {@link RejectedExecutionException} when too much is waiting. */
    Executor hasher();

    @Nullable
    User find(String name);
}
