package io.braid.internal.protocol.message;

/**
 * How a stream is laid out and kept.
 *
 * @param activeGroups Q: the lanes in each streamlet
 * @param replicas R; in a request, 0 asks for the cluster's default
 * @param virtualLogs how many logs of its own the stream has, or 0 when it uses the shared ones
 * @param minReplicas the fewest copies with which writes go on; in a request, 0 asks for 2, or R if that is lower
 */
public record StreamSpec(
        int streamlets,
        int activeGroups,
        int replicas,
        Durability durability,
        int virtualLogs,
        int maxRecordBytes,
        int minReplicas) {
    public int lanes() {
        return streamlets * activeGroups;
    }
}
