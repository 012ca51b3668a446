package io.braid.internal.protocol.wire;

/** Bytes that do not have the form that they should. */
public final class MalformedException extends RuntimeException {
    public MalformedException(String message) {
        super(message);
    }
}
