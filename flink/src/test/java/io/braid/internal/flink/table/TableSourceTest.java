package io.braid.internal.flink.table;

import static io.braid.flink.Streams.bytes;
import static io.braid.flink.Streams.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Compression;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.flink.Flink;
import io.braid.flink.SharedCluster;
import io.braid.flink.Streams;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Flink.Resolver.class)
class TableSourceTest {
    private static final String TO_END = " scan.bounded.mode=latest-offset";

    private final Flink flink;
    private final Tables tables;

    TableSourceTest(Flink flink) {
        this.flink = flink;
        this.tables = Tables.streaming(flink);
    }

    @Test
    void readsKeysValuesAndMetadata() throws Exception {
        String stream = Streams.create(2);
        Streams.send(
                stream,
                record("{\"id\":\"in value\"}")
                        .withKeys(List.of(bytes("{\"id\":7}"), bytes("b")))
                        .withStreamlet(1)
                        .withTimestamp(1500)
                        .withVersion(9)
                        .withHeader("h", new byte[] {1})
                        .withHeader("h", null),
                OutgoingRecord.of(null).withStreamlet(1),
                record("{\"id\":\"no key\"}").withStreamlet(1).withTimestamp(2000));
        tables.create(
                "t",
                """
                `offset` BIGINT METADATA VIRTUAL, id STRING, k_id INT, `stream` STRING METADATA, streamlet INT METADATA,
                lane INT METADATA VIRTUAL, `timestamp` TIMESTAMP_LTZ(3) METADATA, version BIGINT METADATA,
                `keys` ARRAY<BYTES> METADATA, headers MAP<STRING, BYTES> METADATA,
                `header-list` ARRAY<ROW<`key` STRING, `value` BYTES>> METADATA""",
                "stream=" + stream + " value.format=json key.format=json key.fields=k_id key.fields-prefix=k_"
                        + " value.fields-include=EXCEPT_KEY" + TO_END);

        assertThat(tables.query("SELECT * FROM t"))
                .containsExactly(
                        "+I[0, in value, 7, " + stream + ", 1, 0, 1970-01-01T00:00:01.500Z, 9, ["
                                + Arrays.toString(bytes("{\"id\":7}"))
                                + ", [98]], {h=null}, [+I[h, [1]], +I[h, null]]]",
                        "+I[2, no key, null, " + stream + ", 1, 0, 1970-01-01T00:00:02Z, null, [], {}, []]");
        assertThat(tables.query("SELECT version, k_id FROM t")).containsExactly("+I[9, 7]", "+I[null, null]");
    }

    @Test
    void readsChangesWithTheirFormatsMetadata() throws Exception {
        String stream = Streams.create(1);
        Streams.send(
                stream,
                record("{\"op\":\"c\",\"after\":{\"n\":1},\"source\":{\"table\":\"a\"}}"),
                record("{\"op\":\"u\",\"before\":{\"n\":1},\"after\":{\"n\":2},\"source\":{\"table\":\"b\"}}"));
        tables.create(
                "t",
                "origin STRING METADATA FROM 'value.source.table' VIRTUAL, n INT, `offset` BIGINT METADATA VIRTUAL",
                "stream=" + stream + " format=debezium-json" + TO_END);

        assertThat(tables.query("SELECT * FROM t")).containsExactly("+I[a, 1, 0]", "-U[b, 1, 1]", "+U[b, 2, 1]");
        assertThat(tables.query("SELECT n FROM t")).containsExactly("+I[1]", "-U[1]", "+U[2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scan.startup.mode=earliest-offset scan.bounded.mode=sealed                                   | 0 1 2 3 4
            scan.startup.mode=latest-offset scan.bounded.mode=sealed                                     | ''
            scan.startup.mode=timestamp scan.startup.timestamp-millis=2500 scan.bounded.mode=sealed      | 3 4
            scan.bounded.mode=timestamp scan.bounded.timestamp-millis=2000                               | 0 1
            scan.startup.mode=specific-offsets scan.startup.specific-offsets=partition:0,offset:1 \
              scan.bounded.mode=specific-offsets scan.bounded.specific-offsets=streamlet:0,offset:3      | 1 2
            """)
    void startsAndStopsWhereItIsTold(String options, String expected) throws Exception {
        tables.create("t", "n INT", "format=csv stream=" + fiveRecords() + " " + options);

        assertThat(numbers(tables)).isEqualTo(expected);
    }

    @Test
    void startsAndStopsAtAConsumerGroupsPositions() throws Exception {
        String stream = fiveRecords();
        String table = "format=csv stream=" + stream + " consumer-group=" + stream;
        SharedCluster.braid().admin().commitPositions(stream, List.of(new Position(stream, 0, 0, 2)));

        assertThat(numbers(Tables.streaming(flink)
                        .create(
                                "t",
                                "n INT",
                                table + " scan.startup.mode=earliest-offset scan.bounded.mode=group-offsets")))
                .isEqualTo("0 1");
        assertThat(numbers(Tables.streaming(flink).create("t", "n INT", table + TO_END)))
                .isEqualTo("2 3 4");
        assertThatThrownBy(() -> numbers(Tables.streaming(flink).create("t", "n INT", table + "-new" + TO_END)))
                .hasStackTraceContaining("has no committed position");
        assertThat(numbers(tables.create("t", "n INT", table + "-new scan.startup.fallback=earliest" + TO_END)))
                .isEqualTo("0 1 2 3 4");
    }

    @Test
    void readsAPatternInBatchMode() throws Exception {
        String prefix = SharedCluster.uniqueName("batch");
        Streams.send(Streams.create(prefix + "-a", 2), record("1"), record("2"));
        Streams.send(Streams.create(prefix + "-b", 1), record("4"));
        Tables batch = Tables.batch(flink)
                .create("t", "n INT", "format=csv scan.parallelism=1 stream-pattern=" + prefix + "-.*" + TO_END);

        assertThat(batch.query("SELECT SUM(n) FROM t")).containsExactly("+I[7]");
    }

    @Test
    void keepsAWatermarkForEachLane() throws Exception {
        String stream = Streams.create(2);
        for (int streamlet = 0; streamlet < 2; streamlet++) {
            for (long millis : new long[] {1000, 2000, 61_000}) {
                Streams.send(stream, record("1").withStreamlet(streamlet).withTimestamp(millis));
            }
        }
        tables.create(
                "t",
                "n INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts",
                "format=csv scan.parallelism=1 scan.watermark.emit.strategy=on-event stream=" + stream);

        // With one watermark for both lanes, the second lane's first records would be late.
        assertThat(tables.query(
                        "SELECT SUM(n) FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)"
                                + " GROUP BY window_start, window_end",
                        1))
                .containsExactly("+I[4]");
    }

    @Test
    void namesTheRecordThatItCannotRead() throws Exception {
        String stream = Streams.create(1);
        Streams.send(stream, record("{\"n\":1}"), record("{}"), record("oops"));
        String options = "format=json stream=" + stream + TO_END;
        tables.create("t", "n INT", options)
                .create("strict", "n INT NOT NULL", options)
                .create("lenient", "n INT", options + " json.ignore-parse-errors=true");

        assertThatThrownBy(() -> tables.query("SELECT * FROM t"))
                .hasStackTraceContaining(
                        "The value of the record at " + stream + "/0/0@2 is not in the table's format.");
        assertThatThrownBy(() -> tables.query("SELECT * FROM strict"))
                .hasStackTraceContaining(stream + "/0/0@1 has nothing for the column 'n', which is NOT NULL.");
        assertThat(tables.query("SELECT * FROM lenient")).containsExactly("+I[1]", "+I[null]");
        assertThatThrownBy(() -> tables.query("SELECT 1 / (n - 1) FROM lenient"))
                .hasStackTraceContaining("by zero");
    }

    private static String fiveRecords() {
        String stream = Streams.create(1);
        Streams.send(
                stream,
                Compression.NONE,
                IntStream.range(0, 5)
                        .mapToObj(n -> record("" + n).withTimestamp(n * 1000L))
                        .toList());
        SharedCluster.braid().admin().sealStream(stream);
        return stream;
    }

    private static String numbers(Tables tables) throws Exception {
        return String.join(" ", tables.query("SELECT n FROM t")).replaceAll("[^0-9 ]", "");
    }
}
