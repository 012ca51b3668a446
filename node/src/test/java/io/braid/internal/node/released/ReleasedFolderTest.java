package io.braid.internal.node.released;

import static io.braid.internal.node.released.FolderWriter.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Header;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamRecord;
import io.braid.client.TransactionInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A data folder as the first release wrote it. The file never changes: every later release must open it whole. */
class ReleasedFolderTest {
    private static Set<String> kinds;
    private static FolderNode node;

    @BeforeAll
    static void open(@TempDir Path parent) throws IOException {
        Path folder = parent.resolve("data");
        try (ZipInputStream zip = new ZipInputStream(ReleasedFolderTest.class.getResourceAsStream("/released-1.zip"))) {
            for (ZipEntry file = zip.getNextEntry(); file != null; file = zip.getNextEntry()) {
                Files.createDirectories(folder.resolve(file.getName()).getParent());
                Files.copy(zip, folder.resolve(file.getName()));
            }
        }
        kinds = StoredKinds.in(folder);
        node = new FolderNode(folder, Map.of());
        await().until(() -> node.admin.clusterStatus().isHealthy());
    }

    @AfterAll
    static void close() {
        node.close();
    }

    @Test
    void itHasEveryKindOfFileAndEntryAndNothingIsReportedLost() {
        assertThat(kinds).containsAll(StoredKinds.all());
        assertThat(node.admin.clusterStatus().notices()).isEmpty();
        assertThat(node.admin.listStreams())
                .extracting(StreamInfo::name)
                .containsExactly("codecs", "dense", "object", "sparse", "t");
    }

    @Test
    void historyIsReadFromItsTrimmedStartAndFoundByTime() {
        assertThat(read(node.braid, "dense"))
                .extracting(StreamRecord::value)
                .containsExactlyElementsOf(IntStream.range(FolderWriter.TRIMMED_RECORDS, FolderWriter.DENSE_RECORDS)
                        .mapToObj(i -> value("dense " + i))
                        .toList());
        assertThat(node.admin.findPositions("dense", Start.time(Instant.ofEpochMilli(1234))))
                .containsExactly(new Position("dense", 0, 0, 234));
    }

    @Test
    void theUserLogsInAndReadsTheSparseStream() {
        try (Braid reader = node.connect("reader")) {
            assertThat(read(reader, "sparse"))
                    .extracting(StreamRecord::value)
                    .containsExactly(value("sparse 0"), value("sparse 150"), value("sparse 300"));
            assertThat(reader.admin().listStreams()).hasSize(1);
        }
        assertThat(node.admin.users().describe("reader").readQuota()).hasValue(1 << 20);
    }

    @Test
    void everyCodecAndEveryPartOfARecordComesBack() {
        StreamRecord rich = read(node.braid, "object").get(0);

        assertThat(read(node.braid, "codecs"))
                .extracting(StreamRecord::value)
                .containsExactlyElementsOf(
                        FolderWriter.CODECS.stream().map(FolderWriter::value).toList());
        assertThat(rich.value()).isNull();
        assertThat(rich.keys()).containsExactly(value("first"), value("second"));
        assertThat(rich.headers()).containsExactly(Header.of("header", value("header")));
        assertThat(rich.timestamp()).isEqualTo(42);
        assertThat(rich.version()).hasValue(7);
        assertThat(node.admin.describeStream("object").isSealed()).isTrue();
    }

    @Test
    void thePreparedTransactionCanStillCommitWithItsPositions() {
        TransactionInfo prepared = node.admin.listTransactions("").get(0);
        assertThat(read(node.braid, "t")).extracting(StreamRecord::value).containsExactly(value("committed"));
        assertThat(prepared.note()).isEqualTo("a note");

        node.admin.commitTransaction(prepared.token().orElseThrow());

        assertThat(read(node.braid, "t"))
                .extracting(StreamRecord::value)
                .containsExactly(value("committed"), value("prepared"));
        assertThat(node.admin.committedPositions("pending")).containsExactly(new Position("dense", 0, 0, 108));
    }

    @Test
    void consumerGroupsGoOnWhereTheyStopped() {
        assertThat(node.admin.listConsumerGroups()).containsExactly("forgotten", "kafka", "kept", "pending", "shared");
        assertThat(node.admin.committedPositions("kafka")).containsExactly(new Position("codecs", 0, 0, 5));
        assertThat(node.admin.committedPositions("shared")).containsExactly(new Position("sparse", 0, 0, 3));
        for (String group : List.of("forgotten", "kept")) {
            assertThat(node.admin.committedPositions(group)).containsExactly(new Position("t", 0, 0, 0));
        }
    }

    private static List<StreamRecord> read(Braid braid, String stream) {
        List<StreamRecord> records = new ArrayList<>();
        try (Consumer consumer =
                braid.consumer().streams(stream).from(Start.earliest()).build()) {
            Position end = consumer.endPositions().get(0);
            while (consumer.position(end.streamLane()) < end.offset()) {
                records.addAll(consumer.poll(Duration.ofSeconds(1)));
            }
        }
        return records;
    }
}
