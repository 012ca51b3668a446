package io.braid.internal.cli.admin;

import io.braid.client.Position;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.StreamUsage;
import io.braid.internal.cli.format.Table;
import io.braid.internal.node.view.StreamJson;
import io.braid.internal.protocol.Units;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How commands show a stream. Its usage is null when its brokers have not told it. */
final class StreamListing {
    private StreamListing() {}

    /** The heading for {@link #addRow}. */
    static Table table() {
        return new Table().row("NAME", "STREAMLETS", "REPLICAS", "RETENTION", "STATE", "STORED", "LAST WRITE");
    }

    static void addRow(Table table, StreamInfo stream, @Nullable StreamUsage usage) {
        StreamConfig config = stream.config();
        table.row(
                stream.name(),
                config.streamlets(),
                config.replicas(),
                retention(config),
                stream.isSealed() ? "sealed" : "open",
                usage == null ? "?" : Units.formatBytes(usage.storedBytes()),
                usage == null
                        ? "?"
                        : usage.lastWrite()
                                .map(time ->
                                        time.truncatedTo(ChronoUnit.SECONDS).toString())
                                .orElse("never"));
    }

    /** What a row leaves out. */
    static Table details(StreamConfig config) {
        return new Table()
                .row("ACTIVE GROUPS", "MIN REPLICAS", "DURABILITY", "VIRTUAL LOGS", "MAX RECORD")
                .row(
                        config.activeGroups(),
                        config.minReplicas(),
                        StreamJson.durability(config),
                        config.virtualLogs() == 0 ? "shared" : config.virtualLogs(),
                        Units.formatBytes(config.maxRecordBytes()));
    }

    static Table offsets(String heading, List<Position> positions) {
        Table table = new Table().row("STREAMLET", "LANE", heading);
        positions.forEach(position -> table.row(position.streamlet(), position.lane(), position.offset()));
        return table;
    }

    static String retention(StreamConfig config) {
        List<String> limits = new ArrayList<>();
        config.retention().ifPresent(age -> limits.add(time(age)));
        config.retentionBytes().ifPresent(bytes -> limits.add(Units.formatBytes(bytes)));
        return limits.isEmpty() ? "none" : String.join(" or ", limits);
    }

    /** In the largest unit that gives a whole number. */
    private static String time(Duration time) {
        for (String unit : List.of("d", "h", "m", "s")) {
            long unitMillis = Units.parseDuration("1" + unit).toMillis();
            if (time.toMillis() % unitMillis == 0) {
                return time.toMillis() / unitMillis + unit;
            }
        }
        return time.toMillis() + "ms";
    }
}
