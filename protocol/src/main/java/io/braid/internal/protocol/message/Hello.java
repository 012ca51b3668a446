package io.braid.internal.protocol.message;

/**
 * The first frame of a connection: whom the caller means to reach. Addresses get reused, and stream and segment ids
 * mean something in one cluster only, so a node hangs up on a caller that expects another.
 *
 * @param fromNode whether the caller is a node, whose connection is never held back for clients' sake
 * @param clusterId the cluster expected, or empty for any
 * @param nodeId the node expected, or {@link #ANY_NODE}
 * @param core the core that a client would like to be served by, or {@link #ANY_CORE}
 * @param mechanism that of SCRAM, or empty for a caller without a password
 * @param token the mechanism's first message
 * @param actingFor empty, or the user with whose permissions a node's console asks
 */
public record Hello(
        boolean fromNode, String clusterId, int nodeId, int core, String mechanism, byte[] token, String actingFor) {
    public static final int ANY_NODE = -1;
    public static final int ANY_CORE = -1;

    public Hello(boolean fromNode, String clusterId, int nodeId) {
        this(fromNode, clusterId, nodeId, ANY_CORE);
    }

    public Hello(boolean fromNode, String clusterId, int nodeId, int core) {
        this(fromNode, clusterId, nodeId, core, "", new byte[0], "");
    }
}
