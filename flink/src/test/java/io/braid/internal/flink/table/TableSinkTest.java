package io.braid.internal.flink.table;

import static io.braid.flink.Streams.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Compression;
import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.StreamRecord;
import io.braid.flink.Flink;
import io.braid.flink.SharedCluster;
import io.braid.flink.Streams;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Flink.Resolver.class)
class TableSinkTest {
    private final Tables tables;

    TableSinkTest(Flink flink) {
        this.tables = Tables.streaming(flink);
    }

    @Test
    void writesKeysValuesAndMetadata() throws Exception {
        String stream = Streams.create(4);
        tables.create(
                "t",
                """
                headers MAP<STRING, BYTES> METADATA, k_id INT, version BIGINT METADATA, id STRING,
                streamlet INT METADATA, `offset` BIGINT METADATA VIRTUAL, `timestamp` TIMESTAMP_LTZ(3) METADATA""",
                "stream=" + stream + " format=json key.format=json key.fields=k_id key.fields-prefix=k_"
                        + " value.fields-include=EXCEPT_KEY");

        tables.execute("INSERT INTO t VALUES (MAP['h', x'01'], 7, 9, 'a', 3, TO_TIMESTAMP_LTZ(1500, 3))");

        StreamRecord record = Streams.read(stream).get(0);
        assertThat(text(record.key())).isEqualTo("{\"id\":7}");
        assertThat(text(record.value())).isEqualTo("{\"id\":\"a\"}");
        assertThat(record.position()).isEqualTo(new Position(stream, 3, 0, 0));
        assertThat(record.timestamp()).isEqualTo(1500);
        assertThat(record.version()).hasValue(9);
        assertThat(record.headers()).containsExactly(Header.of("h", new byte[] {1}));
    }

    @Test
    void copiesWholeRecordsExactlyOnce() throws Exception {
        String from = Streams.create(1);
        String to = Streams.create(1);
        Streams.send(
                from,
                Streams.record("a")
                        .withKeys(List.of(new byte[] {1}, new byte[0]))
                        .withVersion(0)
                        .withHeader("h", null)
                        .withHeader("h", new byte[] {2}),
                OutgoingRecord.of(null));
        String columns =
                "v BYTES, `keys` ARRAY<BYTES> METADATA, version BIGINT METADATA, `timestamp` TIMESTAMP_LTZ(3) METADATA,"
                        + " `header-list` ARRAY<ROW<`key` STRING, `value` BYTES>> METADATA";
        String options = "format=raw scan.bounded.mode=latest-offset sink.delivery-guarantee=exactly-once"
                + " sink.transactional-id-prefix=" + to + " stream=";
        tables.create("f", columns, options + from).create("t", columns, options + to);

        tables.execute("INSERT INTO t SELECT * FROM f");

        assertThat(Streams.read(to)).extracting(record -> text(record.value())).containsExactly("a", null);
        assertThat(tables.query("SELECT * FROM t")).isEqualTo(tables.query("SELECT * FROM f"));
    }

    @Test
    void sendsEachRowToItsStreamAndNoOther() throws Exception {
        String prefix = SharedCluster.uniqueName("routed");
        tables.create(
                "t",
                "`stream` STRING METADATA, n INT",
                "format=csv sink.create-missing-streams=true stream-pattern=" + prefix + "-.");

        tables.execute("INSERT INTO t VALUES ('%1$s-a', 1), ('%1$s-b', 2)".formatted(prefix));

        assertThat(text(Streams.read(prefix + "-a").get(0).value())).isEqualTo("1");
        assertThat(text(Streams.read(prefix + "-b").get(0).value())).isEqualTo("2");
        assertThatThrownBy(() -> tables.execute("INSERT INTO t VALUES ('" + prefix + "-cc', 3)"))
                .hasStackTraceContaining("-cc', which is not among those of the table's 'stream-pattern'.");
        assertThatThrownBy(() -> tables.execute("INSERT INTO t (n) VALUES (4)"))
                .hasStackTraceContaining("'stream' is NULL");
    }

    @Test
    void givesEachSubtaskOneStreamletWhenFixed() throws Exception {
        String from = Streams.create(1);
        String to = Streams.create(8);
        Streams.send(
                from,
                Compression.NONE,
                IntStream.range(0, 90).mapToObj(n -> Streams.record("" + n)).toList());
        tables.create("f", "n INT", "format=csv scan.bounded.mode=latest-offset stream=" + from)
                .create(
                        "t",
                        "n INT",
                        "format=csv key.format=csv key.fields=n sink.partitioner=fixed sink.parallelism=3 stream="
                                + to);

        tables.execute("INSERT INTO t SELECT * FROM f");

        assertThat(Streams.read(to).stream()
                        .collect(Collectors.groupingBy(
                                record -> record.position().streamlet(), Collectors.counting())))
                .isEqualTo(Map.of(0, 30L, 1, 30L, 2, 30L));
    }

    @Test
    void runsACompiledPlan() throws Exception {
        String from = Streams.create(1);
        String to = Streams.create(1);
        Streams.send(from, Streams.record("1").withTimestamp(5));
        String columns = "n INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts";
        tables.create("f", columns, "format=csv scan.bounded.mode=latest-offset scan.parallelism=1 stream=" + from)
                .create("t", columns, "format=csv stream=" + to);
        String plan = tables.env
                .compilePlanSql("INSERT INTO t SELECT n + 1, ts FROM f")
                .asJsonString();

        tables.env.executePlan(PlanReference.fromJsonString(plan)).await();

        assertThat(Streams.read(to))
                .extracting(record -> text(record.value()) + " at " + record.timestamp())
                .containsExactly("2 at 5");
    }

    @Test
    void writesChanges() throws Exception {
        String stream = Streams.create(2);
        tables.create(
                "t",
                "k STRING PRIMARY KEY NOT ENFORCED, n BIGINT",
                "format=debezium-json key.format=raw key.fields=k stream=" + stream);

        tables.execute("INSERT INTO t SELECT k, COUNT(*) FROM (VALUES ('a'), ('a')) AS v(k) GROUP BY k");

        assertThat(Streams.read(stream))
                .extracting(record -> text(record.key()) + " " + text(record.value()))
                .containsExactly(
                        "a {\"before\":null,\"after\":{\"k\":\"a\",\"n\":1},\"op\":\"c\"}",
                        "a {\"before\":{\"k\":\"a\",\"n\":1},\"after\":null,\"op\":\"d\"}",
                        "a {\"before\":null,\"after\":{\"k\":\"a\",\"n\":2},\"op\":\"c\"}");
    }
}
