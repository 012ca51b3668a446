package io.braid.internal.cli.perf;

/** A load that could not go on, or whose records did not come back. The message is written for the user. */
public final class LoadException extends RuntimeException {

    public LoadException(String message) {
        super(message);
    }

    public LoadException(String doing, Throwable cause) {
        super(doing + ": " + (cause.getMessage() == null ? cause : cause.getMessage()), cause);
    }
}
