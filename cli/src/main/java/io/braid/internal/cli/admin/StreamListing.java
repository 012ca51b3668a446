package io.braid.internal.cli.admin;

import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.internal.cli.format.Json;
import io.braid.internal.cli.format.Table;
import io.braid.internal.protocol.Units;
import java.util.List;
import java.util.Locale;

/** How list and describe show a stream's configuration. */
final class StreamListing {
    private StreamListing() {}

    static Json json(StreamInfo stream) {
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
                .with("max_record_bytes", config.maxRecordBytes());
    }

    static Table table(List<StreamInfo> streams) {
        Table table = new Table()
                .row(
                        "NAME",
                        "STREAMLETS",
                        "ACTIVE GROUPS",
                        "REPLICAS",
                        "MIN REPLICAS",
                        "DURABILITY",
                        "VIRTUAL LOGS",
                        "MAX RECORD");
        for (StreamInfo stream : streams) {
            StreamConfig config = stream.config();
            table.row(
                    stream.name(),
                    config.streamlets(),
                    config.activeGroups(),
                    config.replicas(),
                    config.minReplicas(),
                    durability(config),
                    config.virtualLogs() == 0 ? "shared" : config.virtualLogs(),
                    Units.formatBytes(config.maxRecordBytes()));
        }
        return table;
    }

    private static String durability(StreamConfig config) {
        return config.durability().name().toLowerCase(Locale.ROOT);
    }
}
