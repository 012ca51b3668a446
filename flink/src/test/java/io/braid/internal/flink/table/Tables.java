package io.braid.internal.flink.table;

import io.braid.flink.SharedCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Declares tables on the shared cluster, and queries them. */
final class Tables {
    private static final Configuration LOOPBACK = Configuration.fromMap(
            Map.of("parallelism.default", "2", "restart-strategy.type", "none", "rest.bind-address", "127.0.0.1"));

    final TableEnvironment env;

    Tables(EnvironmentSettings.Builder mode) {
        env = TableEnvironment.create(mode.withConfiguration(LOOPBACK).build());
        env.getConfig().set("table.local-time-zone", "UTC");
    }

    static Tables streaming() {
        return new Tables(EnvironmentSettings.newInstance().inStreamingMode());
    }

    static Tables batch() {
        return new Tables(EnvironmentSettings.newInstance().inBatchMode());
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
