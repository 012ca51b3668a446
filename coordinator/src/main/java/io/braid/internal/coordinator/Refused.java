package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import java.util.function.Supplier;

/** Ends a request or a command, before it has changed anything. */
final class Refused extends RuntimeException {
    private final transient Failure failure;

    Refused(ErrorCode error, String message) {
        super(message, null, false, false);
        this.failure = error.because(message);
    }

    /** Returns the response of {@code step}, or the {@link Failure} that it was refused with. */
    static Object outcomeOf(Supplier<?> step) {
        try {
            return step.get();
        } catch (Refused refused) {
            return refused.failure;
        }
    }

    /** Passes on what {@link #outcomeOf} gave for the request that {@code reply} belongs to. */
    @SuppressWarnings("unchecked")
    static <R> void deliver(Object outcome, Reply<R> reply) {
        if (outcome instanceof Failure failure) {
            reply.fail(failure);
        } else {
            reply.ok((R) outcome);
        }
    }

    Failure failure() {
        return failure;
    }
}
