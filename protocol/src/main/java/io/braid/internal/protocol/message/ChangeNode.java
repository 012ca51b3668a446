package io.braid.internal.protocol.message;

/** An operator's decision about a node. It is safe to repeat, and is answered before the work is done. */
public record ChangeNode(int nodeId, Action action) implements Request<Done> {
    public enum Action {
        /** Moves its logs and replicas to other nodes. Refused when those could not hold every stream's replicas. */
        DRAIN,
        /** Ends a drain, so that the node takes a share again. */
        RESUME,
        /** Forgets a node that is drained, empty and no voter. A process of it that still runs is told to stop. */
        REMOVE
    }
}
