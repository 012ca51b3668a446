package io.braid.internal.node.view;

import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.StreamUsage;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A stream. Its usage is null when its brokers have not told it. */
public final class StreamJson {
    private StreamJson() {}

    public static Json of(StreamInfo stream, @Nullable StreamUsage usage) {
        StreamConfig config = stream.config();
        return new Json()
                .with("name", stream.name())
                .with("id", stream.id())
                .with("streamlets", config.streamlets())
                .with("active_groups", config.activeGroups())
                .with("replicas", config.replicas())
                .with("min_replicas", config.minReplicas())
                .with("durability", durability(config))
                .with("virtual_logs", config.virtualLogs())
                .with("max_record_bytes", config.maxRecordBytes())
                .with("retention_ms", config.retention().map(Duration::toMillis).orElse(null))
                .with(
                        "retention_bytes",
                        config.retentionBytes().isPresent()
                                ? config.retentionBytes().getAsLong()
                                : null)
                .with("sealed", stream.isSealed())
                .with("stored_bytes", usage == null ? null : usage.storedBytes())
                .with(
                        "last_write_ms",
                        usage == null
                                ? null
                                : usage.lastWrite().map(Instant::toEpochMilli).orElse(null));
    }

    public static String durability(StreamConfig config) {
        return config.durability().name().toLowerCase(Locale.ROOT);
    }
}
