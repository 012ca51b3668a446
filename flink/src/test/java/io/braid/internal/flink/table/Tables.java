package io.braid.internal.flink.table;

import io.braid.flink.Flink;
import io.braid.flink.SharedCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Declares tables on the shared cluster, and queries them. */
final class Tables {
    final TableEnvironment env;

    private Tables(Flink flink, EnvironmentSettings mode) {
        env = StreamTableEnvironment.create(flink.environment(2, new Configuration()), mode);
        env.getConfig().set("table.local-time-zone", "UTC");
    }

    static Tables streaming(Flink flink) {
        return new Tables(flink, EnvironmentSettings.inStreamingMode());
    }

    static Tables batch(Flink flink) {
        return new Tables(flink, EnvironmentSettings.inBatchMode());
    }

    /** @param options as {@code key=value}, with blanks between them */
    Tables create(String name, String columns, String options) {
        String with = Stream.of(("connector=braid servers=" + SharedCluster.servers() + " " + options).split(" +"))
                .map(option -> "'" + option.replaceFirst("=", "' = '") + "'")
                .collect(Collectors.joining(", "));
        env.executeSql("CREATE TABLE " + name + " (" + columns + ") WITH (" + with + ")");
        return this;
    }

    void execute(String statement) throws Exception {
        env.executeSql(statement).await();
    }

    List<String> query(String select) throws Exception {
        return query(select, Integer.MAX_VALUE);
    }

    /** The first {@code limit} rows; the job is then cancelled. */
    List<String> query(String select, int limit) throws Exception {
        List<String> rows = new ArrayList<>();
        try (CloseableIterator<Row> results = env.executeSql(select).collect()) {
            while (rows.size() < limit && results.hasNext()) {
                rows.add(results.next().toString());
            }
        }
        return rows;
    }
}
