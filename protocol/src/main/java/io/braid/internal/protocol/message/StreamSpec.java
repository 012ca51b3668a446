package io.braid.internal.protocol.message;

/**
 * How a stream is laid out and kept.
 *
 * @param activeGroups Q: the lanes in each streamlet
 * @param replicas R; in a request, 0 asks for the cluster's default
 * @param virtualLogs how many logs of its own the stream has, or 0 when it uses the shared ones
 * @param minReplicas the fewest copies with which writes go on; in a request, 0 asks for 2, or R if that is lower
 * @param retentionMillis how long a chunk is kept after a broker took it, or 0 for ever
 * @param retentionBytes how much of the stream is kept, an equal share in each lane, or 0 for all
 */
public record StreamSpec(
        int streamlets,
        int activeGroups,
        int replicas,
        Durability durability,
        int virtualLogs,
        int maxRecordBytes,
        int minReplicas,
        long retentionMillis,
        long retentionBytes) {
    /** Of a stream that is kept for ever. */
    public StreamSpec(
            int streamlets,
            int activeGroups,
            int replicas,
            Durability durability,
            int virtualLogs,
            int maxRecordBytes,
            int minReplicas) {
        this(streamlets, activeGroups, replicas, durability, virtualLogs, maxRecordBytes, minReplicas, 0, 0);
    }

    public int lanes() {
        return streamlets * activeGroups;
    }
}
