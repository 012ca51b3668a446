package io.braid.client;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.Limits;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a stream is laid out and kept. Immutable; a value out of range throws an {@link IllegalArgumentException}. */
public final class StreamConfig implements Serializable {
    private static final long serialVersionUID = 1;
    private static final StreamConfig DEFAULTS =
            new StreamConfig(1, 1, 0, 0, Durability.REPLICATED, 0, Limits.DEFAULT_MAX_RECORD_BYTES, 0, 0);
    private static final Duration LONGEST_RETENTION = Duration.ofDays(36_500);

    private final int streamlets;
    private final int activeGroups;
    private final int replicas;
    private final int minReplicas;
    private final Durability durability;
    private final int virtualLogs;
    private final int maxRecordBytes;
    private final long retentionMillis;
    private final long retentionBytes;

    private StreamConfig(
            int streamlets,
            int activeGroups,
            int replicas,
            int minReplicas,
            Durability durability,
            int virtualLogs,
            int maxRecordBytes,
            long retentionMillis,
            long retentionBytes) {
        this.streamlets = streamlets;
        this.activeGroups = activeGroups;
        this.replicas = replicas;
        this.minReplicas = minReplicas;
        this.durability = durability;
        this.virtualLogs = virtualLogs;
        this.maxRecordBytes = maxRecordBytes;
        this.retentionMillis = retentionMillis;
        this.retentionBytes = retentionBytes;
    }

    /** One lane in the shared logs, the cluster's default replicas, and records of up to 8 MiB, kept for ever. */
    public static StreamConfig defaults() {
        return DEFAULTS;
    }

    /** How many parts the keys are hashed to. Streamlets times active groups may be up to 16,384. */
    public StreamConfig withStreamlets(int count) {
        Arguments.inRange("The number of streamlets", count, 1, Limits.MAX_LANES_PER_STREAM);
        return new StreamConfig(
                count,
                activeGroups,
                replicas,
                minReplicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }

    /** How many lanes each streamlet has. With more than one, a key's records are in order only per producer. */
    public StreamConfig withActiveGroups(int count) {
        Arguments.inRange("The number of active groups", count, 1, Limits.MAX_LANES_PER_STREAM);
        return new StreamConfig(
                streamlets,
                count,
                replicas,
                minReplicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }

    /** How many nodes keep a copy on disk: 1 to 5. */
    public StreamConfig withReplicas(int count) {
        Arguments.inRange("The number of replicas", count, 1, Limits.MAX_REPLICAS);
        return new StreamConfig(
                streamlets,
                activeGroups,
                count,
                minReplicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }

    /** The fewest copies with which writes go on while nodes are down: from 1 to the number of replicas. */
    public StreamConfig withMinReplicas(int count) {
        Arguments.inRange("The minimum number of replicas", count, 1, Limits.MAX_REPLICAS);
        return new StreamConfig(
                streamlets,
                activeGroups,
                replicas,
                count,
                durability,
                virtualLogs,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }

    public StreamConfig withDurability(Durability mode) {
        requireNonNull(mode, "durability");
        return new StreamConfig(
                streamlets,
                activeGroups,
                replicas,
                minReplicas,
                mode,
                virtualLogs,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }

    /** How many virtual logs the stream has to itself, up to one per lane. With 0 it uses the shared ones. */
    public StreamConfig withVirtualLogs(int count) {
        Arguments.inRange("The number of virtual logs", count, 0, Limits.MAX_LANES_PER_STREAM);
        return new StreamConfig(
                streamlets,
                activeGroups,
                replicas,
                minReplicas,
                durability,
                count,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }

    /** The most that a record's keys, value and headers may add up to: at most 32 MiB. */
    public StreamConfig withMaxRecordBytes(int bytes) {
        Arguments.bytesInRange("The record limit", bytes, 1, Limits.MAX_RECORD_BYTES);
        return new StreamConfig(
                streamlets,
                activeGroups,
                replicas,
                minReplicas,
                durability,
                virtualLogs,
                bytes,
                retentionMillis,
                retentionBytes);
    }

    /** How long a record is kept after a broker took it, whatever its timestamp: 1 ms to 100 years. */
    public StreamConfig withRetention(Duration age) {
        Arguments.timeInRange("The retention", age, Duration.ofMillis(1), LONGEST_RETENTION);
        return keeping(age.toMillis(), retentionBytes);
    }

    /** Lifts the limit on age, and leaves that on size. */
    public StreamConfig withoutRetention() {
        return keeping(0, retentionBytes);
    }

    /** How much of the stream is kept, counting one copy. Each lane keeps the newest chunks of an equal share. */
    public StreamConfig withRetentionBytes(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("The retention size must be at least 1 B, not " + bytes + " B.");
        }
        return keeping(retentionMillis, bytes);
    }

    /** Lifts the limit on size, and leaves that on age. */
    public StreamConfig withoutRetentionBytes() {
        return keeping(retentionMillis, 0);
    }

    public int streamlets() {
        return streamlets;
    }

    public int activeGroups() {
        return activeGroups;
    }

    /** 0 stands for the cluster's default: 3, or its number of backups if that is fewer. */
    public int replicas() {
        return replicas;
    }

    /** 0 stands for the default: 2, or the number of replicas if that is lower. */
    public int minReplicas() {
        return minReplicas;
    }

    public Durability durability() {
        return durability;
    }

    public int virtualLogs() {
        return virtualLogs;
    }

    public int maxRecordBytes() {
        return maxRecordBytes;
    }

    /** Empty when records are kept at any age. */
    public Optional<Duration> retention() {
        return retentionMillis == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(retentionMillis));
    }

    /** Empty when the stream may grow to any size. */
    public OptionalLong retentionBytes() {
        return retentionBytes == 0 ? OptionalLong.empty() : OptionalLong.of(retentionBytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StreamConfig config && values().equals(config.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return "StreamConfig[streamlets=" + streamlets + ", activeGroups=" + activeGroups + ", replicas=" + replicas
                + ", minReplicas=" + minReplicas + ", durability=" + durability + ", virtualLogs=" + virtualLogs
                + ", maxRecordBytes=" + maxRecordBytes
                + ", retention=" + retention().map(Arguments::format).orElse("none")
                + ", retentionBytes=" + (retentionBytes == 0 ? "none" : Long.toString(retentionBytes)) + "]";
    }

    private StreamConfig keeping(long millis, long bytes) {
        return new StreamConfig(
                streamlets,
                activeGroups,
                replicas,
                minReplicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                millis,
                bytes);
    }

    private List<Object> values() {
        return List.of(
                streamlets,
                activeGroups,
                replicas,
                minReplicas,
                durability,
                virtualLogs,
                maxRecordBytes,
                retentionMillis,
                retentionBytes);
    }
}
