package io.braid.internal.protocol.rpc;

/**
 * What one loop allows its clients.
 *
 * @param requestBytes see {@link RequestBudget}
 * @param laggingBytes what may wait for clients that hardly read, before they are sent away
 * @param strayBytes what connections may pin beside the request budget, not counting one large request or answer
 * @param connections of clients, to the whole node. One user may have half.
 */
public record DoorLimits(long requestBytes, long laggingBytes, long strayBytes, int connections) {
    /** For a server that has only its own tests as clients. */
    public static DoorLimits ample(long requestBytes) {
        return new DoorLimits(requestBytes, 64 << 20, 256 << 20, 10_000);
    }
}
