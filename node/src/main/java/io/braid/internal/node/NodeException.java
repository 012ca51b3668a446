package io.braid.internal.node;

/** A node cannot start or go on. The message is for the operator, and names the cause and the fix. */
public final class NodeException extends RuntimeException {
    public NodeException(String message) {
        super(message);
    }

    public NodeException(String message, Throwable cause) {
        super(message, cause);
    }
}
