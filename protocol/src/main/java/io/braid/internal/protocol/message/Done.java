package io.braid.internal.protocol.message;

/** The response that has nothing to say but that the request succeeded. */
public record Done() {
    public static final Done DONE = new Done();
}
