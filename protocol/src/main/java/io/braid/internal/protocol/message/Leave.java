package io.braid.internal.protocol.message;

/**
 * A node is about to stop. Its logs move, and no new segment is placed on it. The answer comes when the new owners have
 * committed their verdicts, when there is nowhere to move to, or after {@link #waitMillis}.
 */
public record Leave(int nodeId, long incarnation) implements Request<Done> {
    @Override
    public int waitMillis() {
        return 3000;
    }
}
