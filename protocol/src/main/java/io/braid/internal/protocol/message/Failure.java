package io.braid.internal.protocol.message;

/** An error code, and a sentence for people that names the cause. */
public record Failure(int code, String message) {
    public ErrorCode error() {
        return ErrorCode.of(code);
    }

    public boolean is(ErrorCode error) {
        return code == error.code();
    }

    public boolean retriable() {
        return error().retriable();
    }

    @Override
    public String toString() {
        return error() + ": " + message;
    }
}
