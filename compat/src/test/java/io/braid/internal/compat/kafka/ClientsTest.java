package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.Position;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each client has a program that makes the same round trip. It creates a topic with two partitions, and writes a record
 * in each codec to the first, with the codec's name as its key. To the second it writes in three transactions, of which
 * the middle one commits, with offset 3 for another consumer group. Then it reads all as a member, and lists that.
 */
@Tag("slow")
class ClientsTest extends OnBraid {
    private static final Path PYTHON = Path.of("target", "python", "bin", "python");

    @BeforeAll
    static void installPythonClients() {
        new Program("python3", "-m", "venv", Path.of("target", "python")).output();
        new Program(PYTHON, "-m", "pip", "install", "-q", "-r", "programs/requirements.txt").output();
    }

    @Test
    void apachesJavaClientOfVersionTwo() throws Exception {
        assertRoundTrip(Program.compiled("kafka-2", "RoundTrip", servers.bootstrap(), topic));
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void confluentKafka(String protocol) throws Exception {
        assertRoundTrip(new Program(PYTHON, "programs/with_confluent_kafka.py", servers.bootstrap(), topic, protocol));
    }

    @Test
    void kafkaPython() throws Exception {
        assertRoundTrip(new Program(PYTHON, "programs/with_kafka_python.py", servers.bootstrap(), topic));
    }

    @Test
    void franzGo() throws Exception {
        assertRoundTrip(new Program("go", "-C", "programs/franz", "run", ".", servers.bootstrap(), topic));
    }

    @Test
    void kcat() throws Exception {
        String[] kcat = {"kcat", "-b", servers.bootstrap()};
        for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
            new Program(kcat, "-P", "-t", topic, "-K:", "-z", codec)
                    .withInput(codec + ":" + codec.repeat(100) + "\n")
                    .output();
        }
        new Program(kcat, "-P", "-t", topic, "-K:", "-X", "transactional.id=" + topic)
                .withInput("committed:x\n")
                .output();

        assertThat(new Program(kcat, "-G", group, "-X", "auto.offset.reset=earliest", "-e", "-f", "%k ", topic)
                        .output())
                .isEqualTo("none gzip snappy lz4 zstd committed ");
        assertThat(new Program(kcat, "-C", "-t", topic, "-o", "-2", "-e", "-f", "%o ").output())
                .isEqualTo("4 5 ");
        assertThat(new Program(kcat, "-L", "-t", topic).output()).contains("2 brokers", "with 1 partitions");
        assertThat(committed().get(first).offset()).isEqualTo(6);
        assertEachCodecWasUsed();
    }

    private void assertRoundTrip(Program program) throws Exception {
        assertThat(program.output().lines()).containsExactly("read committed gzip lz4 none snappy zstd", "groups 1");
        Braid braid = braid();
        assertThat(braid.admin().describeStream(topic).config().retention()).contains(Duration.ofHours(1));
        assertThat(braid.admin().committedPositions(topic))
                .extracting(Position::offset)
                .contains(5L);
        assertThat(braid.admin().committedPositions(topic + "-other"))
                .extracting(Position::offset)
                .containsExactly(3L);
        assertEachCodecWasUsed();
    }

    /** A client that doubts the broker sends its batches uncompressed, without a word. */
    private void assertEachCodecWasUsed() throws Exception {
        FetchResponseData response = leaderLine().ask(Requests.fetch(topic, Requests.from(0, 0)), 12);
        assertThat(((MemoryRecords) Requests.partitions(response).get(0).records()).batches())
                .extracting(batch -> batch.compressionType().name)
                .startsWith("none", "gzip", "snappy", "lz4", "zstd");
    }
}
