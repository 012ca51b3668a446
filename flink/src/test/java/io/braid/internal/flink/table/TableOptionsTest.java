package io.braid.internal.flink.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Compression;
import io.braid.client.Isolation;
import io.braid.client.ResetPolicy;
import io.braid.client.Security;
import io.braid.client.StreamConfig;
import io.braid.flink.BraidOffsets;
import io.braid.flink.BraidSink;
import io.braid.flink.BraidSource;
import io.braid.flink.Docs;
import io.braid.flink.Flink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans statements, and runs none. */
@ExtendWith(Flink.Resolver.class)
class TableOptionsTest {
    private static final String READ = "SELECT * FROM t";
    private static final String WRITE = "INSERT INTO t (a) VALUES (1)";

    private final Tables tables;

    TableOptionsTest(Flink flink) {
        this.tables = Tables.streaming(flink);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            stream=s                                     | 'format' and 'value.format', but has neither
            stream=s format=csv value.format=csv         | 'format' and 'value.format', but has both
            format=csv                                   | 'stream' and 'stream-pattern', but has neither
            format=csv stream=s stream-pattern=s         | 'stream' and 'stream-pattern', but has both
            format=csv stream=a/b                        | 'stream' is wrong
            format=csv stream=                           | 'stream' is wrong
            format=csv stream-pattern=(                  | 'stream-pattern' is wrong. Unclosed group
            format=csv topic=s                           | 'topic' has no meaning in Braid. Use 'stream'.
            properties.acks=all                          | 'properties.acks' has no meaning in Braid
            sink.transaction-naming-strategy=POOLING     | has no meaning in Braid
            sink.buffer-flush.max-rows=5                 | has no meaning in Braid
            format=csv stream=s scan.typo=1              | Unsupported options
            """)
    void refusesATableThatIsIncompleteOrForKafka(String options, String message) {
        tables.create("t", "a INT, `stream` STRING METADATA", options);

        assertRefused(READ, message);
        assertRefused(WRITE, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            key.format=csv                                            | 'key.fields' is needed
            key.fields=a                                              | has an effect only with a 'key.format'
            value.fields-include=EXCEPT_KEY                           | has an effect only with a 'key.format'
            key.format=csv key.fields=a,b                             | 'a,b' is none of the physical columns [a, b]
            key.format=csv key.fields=a;a                             | names 'a' twice
            key.format=csv key.fields=a key.fields-prefix=k           | only with 'value.fields-include' = 'EXCEPT_KEY'
            key.format=csv key.fields=a key.fields-prefix=k value.fields-include=EXCEPT_KEY | after the prefix 'k'
            key.format=debezium-json key.fields=a                     | cannot be the 'key.format'
            scan.startup.mode=group-offsets                           | 'consumer-group' is needed
            scan.startup.mode=timestamp                               | 'scan.startup.timestamp-millis' is needed
            scan.startup.mode=timestamp scan.startup.timestamp-millis=-1 | cannot be negative
            scan.startup.timestamp-millis=1                           | only with 'scan.startup.mode' = 'timestamp'
            scan.startup.fallback=latest                              | only with 'scan.startup.mode' = 'group-offsets'
            scan.startup.mode=sealed                                  | can stop at a seal, but not start there
            scan.startup.mode=unbounded                               | no place to start at
            scan.bounded.mode=earliest-offset                         | would read nothing
            scan.bounded.specific-offsets=partition:0,offset:1        | with 'scan.bounded.mode' = 'specific-offsets'
            scan.bounded.mode=specific-offsets scan.bounded.specific-offsets=7 | '7' is not of the form
            scan.bounded.mode=latest-offset scan.topic-partition-discovery.interval=1s | 'unbounded' or 'sealed'
            scan.split-by-group=false                                 | a 'scan.bounded.mode' that stops
            scan.watermark.idle-timeout=1s                            | only with a WATERMARK
            scan.buffer-size=1b                                       | 'scan.buffer-size' is wrong
            scan.timeout=0s                                           | 'scan.timeout' is wrong
            security.password=hunter222                               | Use 'security.password-file'
            security.user=u                                           | 'security.password-variable', but has neither
            security.user=u/v security.password-file=f                | 'security.user' is wrong
            security.user=u security.password-variable=s3cret!        | not its value
            security.user=u security.password-file=f security.mechanism=PLAIN | 'security.mechanism' is wrong
            security.password-file=f                                  | only with a 'security.user'
            security.cert-file=c                                      | 'security.key-file' is needed
            security.ca-file=                                         | 'security.ca-file' is wrong
            security.ca-file=a security.tls=false                     | which 'security.tls' turns off
            sink.delivery-guarantee=exactly-once                      | 'sink.transactional-id-prefix' is needed
            sink.transactional-id-prefix=p                            | with 'sink.delivery-guarantee' = 'exactly-once'
            sink.transaction-timeout=1h                               | with 'sink.delivery-guarantee' = 'exactly-once'
            sink.partitioner=org.example.Mine                         | write the metadata column 'streamlet'
            sink.partitioner=round-robin key.format=csv key.fields=a  | for tables without 'key.fields'
            sink.partitioner=fixed sink.create-missing-streams=true   | 'fixed' needs streams
            sink.chunk-size=4gb                                       | 'sink.chunk-size' is wrong
            sink.linger=2min                                          | 'sink.linger' is wrong
            sink.buffer-size=1b                                       | 'sink.buffer-size' is wrong
            sink.delivery-timeout=1h                                  | 'sink.delivery-timeout' is wrong
            """)
    void refusesAnOptionThatIsWrongOrWouldHaveNoEffect(String options, String message) {
        tables.create("t", "a INT, b INT", "format=csv stream=s " + options);

        assertRefused(options.startsWith("sink.") ? WRITE : READ, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            PRIMARY KEY (a) NOT ENFORCED     | stream=s                             | only with a format for changes
            b INT                            | stream=s;t                           | in the metadata column 'stream'
            lane INT METADATA                | stream=s                             | Invalid metadata key 'lane'
            streamlet INT METADATA           | stream=s sink.partitioner=fixed      | cannot be 'fixed'
            `keys` ARRAY<BYTES> METADATA       | stream=s key.format=csv key.fields=a | 'keys' VIRTUAL
            headers MAP<STRING, BYTES> METADATA, \
              `header-list` ARRAY<ROW<k STRING, v BYTES>> METADATA | stream=s       | Only one
            """)
    void refusesColumnsThatCannotBeWritten(String column, String options, String message) {
        tables.create("t", "a INT, " + column, "format=csv " + options);

        assertRefused(WRITE, message);
    }

    @Test
    void handsEachScanOptionToTheSource() {
        TableOptions options = options("""
                servers=127.0.0.1:1 stream=a;b consumer-group=g scan.startup.fallback=latest scan.bounded.mode=sealed
                scan.topic-partition-discovery.interval=7s scan.isolation=read_uncommitted scan.split-by-group=false
                scan.fail-on-loss=false scan.buffer-size=3MB scan.timeout=9min""");

        assertThat(ScanOptions.toBuilder(options))
                .usingRecursiveComparison()
                .isEqualTo(BraidSource.builder()
                        .setServers("127.0.0.1:1")
                        .setStreams("a", "b")
                        .setConsumerGroup("g")
                        .setStartingOffsets(BraidOffsets.committed(ResetPolicy.LATEST))
                        .setBounded(BraidOffsets.sealed())
                        .setDiscoveryInterval(Duration.ofSeconds(7))
                        .setIsolation(Isolation.READ_UNCOMMITTED)
                        .setSplitByGroup(false)
                        .setFailOnLoss(false)
                        .setBufferBytes(3 << 20)
                        .setTimeout(Duration.ofMinutes(9)));
    }

    @Test
    void handsEachSinkOptionToTheSink() {
        TableOptions options = options("""
                servers=127.0.0.1:1 sink.delivery-guarantee=exactly-once sink.transactional-id-prefix=p
                sink.transaction-timeout=2h sink.compression=zstd sink.chunk-size=1kb sink.linger=5ms
                sink.buffer-size=3MB sink.delivery-timeout=9min sink.create-missing-streams=true""");

        assertThat(SinkOptions.toBuilder(options))
                .usingRecursiveComparison()
                .isEqualTo(BraidSink.builder()
                        .setServers("127.0.0.1:1")
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix("p")
                        .setTransactionTimeout(Duration.ofHours(2))
                        .setCompression(Compression.ZSTD)
                        .setChunkBytes(1024)
                        .setLinger(Duration.ofMillis(5))
                        .setBufferBytes(3 << 20)
                        .setDeliveryTimeout(Duration.ofMinutes(9))
                        .setCreateMissingStreams(StreamConfig.defaults()));
    }

    @Test
    void takesEachSecurityOptionAndReadsNoFile() {
        assertThat(SecurityOptions.toSecurity(options("""
                        security.user=u security.password-variable=P security.mechanism=SCRAM-SHA-512
                        security.ca-file=a security.cert-file=c security.key-file=k""")))
                .isEqualTo(Security.none()
                        .withUserFromVariable("u", "P")
                        .withMechanism(Security.Mechanism.SCRAM_SHA_512)
                        .withAuthority(Path.of("a"))
                        .withCertificate(Path.of("c"), Path.of("k")));
        assertThat(SecurityOptions.toSecurity(options("security.tls=true security.user=u security.password-file=f")))
                .isEqualTo(Security.none().withTls().withUser("u", Path.of("f")));
    }

    @Test
    void pushesTheWatermarkIntoTheSource() {
        tables.create(
                "t", "ts TIMESTAMP(3), WATERMARK FOR ts AS ts", "format=csv stream=s scan.watermark.idle-timeout=7s");

        assertThat(tables.env.explainSql(READ)).contains("watermark=[ts]", "idletimeout=[7000]");
    }

    @Test
    void documentsEveryOption() throws IOException {
        String docs = Docs.text();

        assertThat(new BraidTableFactory().optionalOptions())
                .allSatisfy(option -> assertThat(docs).contains("`" + option.key() + "`"));
    }

    private static TableOptions options(String pairs) {
        return new TableOptions(Configuration.fromMap(Stream.of(pairs.split("\\s+"))
                .map(pair -> pair.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
    }

    private void assertRefused(String statement, String message) {
        assertThatThrownBy(() -> tables.env.explainSql(statement))
                .isInstanceOf(ValidationException.class)
                .hasStackTraceContaining(message);
    }
}
