package io.braid.internal.protocol.message;

/**
 * A message that is answered with an {@code R} or a {@link Failure}. Either may have a payload of raw bytes beside it.
 *
 * @param <R> the response
 */
public interface Request<R> {
    /** How long the server may hold the request on purpose. A caller adds this to its time-out. */
    default int waitMillis() {
        return 0;
    }
}
