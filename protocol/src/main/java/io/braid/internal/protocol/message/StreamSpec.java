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
        long retentionBytes,
        TopicTraits traits) {
    public static final int DEFAULT_REPLICAS = 3;
    public static final int DEFAULT_MIN_REPLICAS = 2;

    /** Of a stream that is kept for ever. */
    public StreamSpec(
            int streamlets,
            int activeGroups,
            int replicas,
            Durability durability,
            int virtualLogs,
            int maxRecordBytes,
            int minReplicas) {
        this(
                streamlets,
                activeGroups,
                replicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                minReplicas,
                0,
                0,
                TopicTraits.NONE);
    }

    public int lanes() {
        return streamlets * activeGroups;
    }

    /** Each lane's share of {@link #retentionBytes}. */
    public long laneRetentionBytes() {
        return (retentionBytes + lanes() - 1) / lanes();
    }

    public StreamSpec withStreamlets(int count) {
        return new StreamSpec(
                count,
                activeGroups,
                replicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                minReplicas,
                retentionMillis,
                retentionBytes,
                traits);
    }

    public StreamSpec withReplicas(int count, int least) {
        return new StreamSpec(
                streamlets,
                activeGroups,
                count,
                durability,
                virtualLogs,
                maxRecordBytes,
                least,
                retentionMillis,
                retentionBytes,
                traits);
    }

    public StreamSpec withRetention(long millis, long bytes) {
        return new StreamSpec(
                streamlets,
                activeGroups,
                replicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                minReplicas,
                millis,
                bytes,
                traits);
    }

    public StreamSpec withTraits(TopicTraits others, int recordBytes) {
        return new StreamSpec(
                streamlets,
                activeGroups,
                replicas,
                durability,
                virtualLogs,
                recordBytes,
                minReplicas,
                retentionMillis,
                retentionBytes,
                others);
    }
}
