package io.braid.internal.flink.table;

import static io.braid.flink.Streams.bytes;
import static io.braid.flink.Streams.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.braid.client.Compression;
import io.braid.client.OutgoingRecord;
import io.braid.flink.Docs;
import io.braid.flink.SecureCluster;
import io.braid.flink.SharedCluster;
import io.braid.flink.Streams;
import io.netty.channel.epoll.Epoll;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar, in a JVM that has only it and what Flink's distribution is made of. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ShadedJarIT {
    private static final String JAR = System.getProperty("shaded.jar");

    private static final Pattern OF_FLINK = Pattern.compile("(?!.*test)(flink|commons|kryo|reflectasm|objenesis|minlog"
            + "|snakeyaml-engine|RoaringBitmap|javassist|snappy-java|lz4-java|icu4j|jsr305|slf4j-api)-.*\\.jar");

    @TempDir
    Path directory;

    private Process flink;

    @AfterEach
    void stopFlink() throws InterruptedException {
        if (flink != null) {
            flink.destroyForcibly().waitFor();
        }
    }

    @Test
    void holdsTheClientAndHidesItsLibraries() throws IOException {
        try (JarFile jar = new JarFile(JAR)) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(Pattern.compile("io/braid/(client|flink|shaded|internal/(client|flink|protocol))/.*"
                                    + "|com/github/luben/zstd/.*")
                            .asMatchPredicate());
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.matches("META-INF/services/.+")))
                    .containsExactlyInAnyOrder(
                            "META-INF/services/org.apache.flink.table.factories.Factory",
                            "META-INF/services/io.braid.shaded.com.ongres.stringprep.Profile");
        }
    }

    @Test
    void runsTheExampleOfTheDocs() throws Exception {
        Streams.create("clicks", 1);
        Streams.create("clicks-per-minute", 2);
        Streams.send("clicks", Compression.LZ4, clicks("ada", 0, 300));
        Streams.send("clicks", Compression.ZSTD, clicks("bob", 30_000, 200));
        Streams.send("clicks", Compression.NONE, clicks("ada", 60_000, 7));
        Streams.send("clicks", Compression.NONE, clicks("eve", 130_000, 1));

        start(Docs.example("sql").replace("127.0.0.1:7400", SharedCluster.servers()));

        await().atMost(Duration.ofMinutes(2))
                .failFast(this::checkAlive)
                .until(() -> Streams.read("clicks-per-minute").size() >= 3);
        assertThat(Streams.read("clicks-per-minute"))
                .extracting(record -> text(record.key()) + " " + text(record.value()))
                .containsExactlyInAnyOrder(
                        "ada {\"minute_start\":\"1970-01-01 00:00:00\",\"clicks\":300}",
                        "bob {\"minute_start\":\"1970-01-01 00:00:00\",\"clicks\":200}",
                        "ada {\"minute_start\":\"1970-01-01 00:01:00\",\"clicks\":7}");
        assertThat(output()).contains("epoll: " + Epoll.isAvailable());
    }

    @Tag("slow")
    @Test
    void copiesEveryRowBetweenCompressedTables() throws Exception {
        int rows = 100_000;
        String from = Streams.create(4);
        String between = Streams.create(3);
        String to = Streams.create(2);
        Streams.send(
                from,
                Compression.NONE,
                IntStream.range(0, rows).mapToObj(n -> Streams.record("" + n)).toList());
        String table =
                "CREATE TABLE `%1$s` (n INT) WITH ('connector' = 'braid', 'servers' = '" + SharedCluster.servers()
                        + "', 'stream' = '%1$s', 'format' = 'csv', 'scan.bounded.mode' = 'latest-offset',"
                        + " 'sink.compression' = '%2$s');\n";

        start(table.formatted(from, "none")
                + table.formatted(between, "lz4")
                + table.formatted(to, "zstd")
                + "INSERT INTO `%s` SELECT n * 2 FROM `%s`;\n".formatted(between, from)
                + "INSERT INTO `%s` SELECT n + 1 FROM `%s`;\n".formatted(to, between));

        assertThat(flink.waitFor()).as(this::output).isZero();
        assertThat(Streams.read(to).stream()
                        .mapToInt(record -> Integer.parseInt(text(record.value())))
                        .sorted()
                        .toArray())
                .isEqualTo(IntStream.range(0, rows).map(n -> n * 2 + 1).toArray());
    }

    @Tag("slow")
    @Test
    void logsInOverTls() throws Exception {
        try (SecureCluster cluster = new SecureCluster(directory)) {
            String table = "CREATE TABLE `%1$s` (v STRING) WITH ('connector' = 'braid', 'servers' = '"
                    + cluster.servers() + "', 'stream' = '%1$s', 'format' = 'raw', 'security.user' = 'job',"
                    + " 'security.password-file' = '" + cluster.passwordFile() + "', 'security.ca-file' = '"
                    + cluster.authorityFile() + "', %2$s);\n";

            start(table.formatted("in", "'scan.bounded.mode' = 'latest-offset'")
                    + table.formatted("out", "'sink.partitioner' = 'fixed'")
                    + "INSERT INTO `out` SELECT v FROM `in`;\n");

            assertThat(flink.waitFor()).as(this::output).isZero();
            assertThat(cluster.copied()).isEqualTo(SecureCluster.VALUES);
        }
    }

    private static List<OutgoingRecord> clicks(String visitor, long millis, int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> Streams.record("{\"page\":\"/home\"}")
                        .withKey(bytes(visitor))
                        .withTimestamp(millis + n))
                .toList();
    }

    private void start(String script) throws IOException {
        String classPath = Stream.concat(
                        Stream.of(JAR),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> OF_FLINK.matcher(new File(entry).getName())
                                        .matches()))
                .collect(Collectors.joining(File.pathSeparator));
        flink = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + directory,
                        "-Duser.timezone=UTC",
                        "-cp",
                        classPath,
                        "src/test/java/" + RunSql.class.getName().replace('.', '/') + ".java",
                        Files.writeString(directory.resolve("script.sql"), script)
                                .toString())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile())
                .start();
    }

    private void checkAlive() {
        assertThat(flink.isAlive()).as(this::output).isTrue();
    }

    private String output() {
        return contentOf(directory.resolve("output").toFile());
    }
}
