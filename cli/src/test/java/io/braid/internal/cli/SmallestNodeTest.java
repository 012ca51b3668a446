package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.client.Braid;
import io.braid.client.Compression;
import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The largest records against the least memory, which eight cores share. */
@Tag("slow")
class SmallestNodeTest extends LocalClusters {
    private static final int CORES = 8;
    private static final byte[] LARGEST = new byte[32 << 20];
    private static final StreamConfig ROOMY = StreamConfig.defaults().withMaxRecordBytes(LARGEST.length);

    private Braid braid;

    @BeforeEach
    void start() throws IOException {
        awaitReady(local("--nodes", "1", "--port", "0", "--set", "memory=512MiB", "--set", "node.cores=" + CORES));
        braid = Braid.connect(nodes().get(0).get("address").asText());
    }

    @AfterEach
    void itHadMemoryEnough() throws IOException {
        braid.close();
        assertThat(Files.readString(folder().resolve("node-0.log"))).doesNotContainPattern("OutOf\\w*Memory");
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void everyCoreTakesThemCompressedAtOnce(Compression compression) {
        List<String> streams = IntStream.range(0, CORES).mapToObj(i -> "s" + i).toList();
        braid.admin().createStreams(streams, ROOMY);
        List<Producer> producers =
                streams.stream().map(stream -> producer(compression)).toList();

        for (long offset = 0; offset < 4; offset++) {
            List<CompletableFuture<Position>> stored = new ArrayList<>();
            for (int i = 0; i < CORES; i++) {
                stored.add(producers.get(i).send(streams.get(i), LARGEST));
            }
            assertThat(stored).extracting(position -> position.join().offset()).containsOnly(offset);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theConsoleShowsThemToManyAtOnce(Compression compression) throws IOException {
        braid.admin().createStream("large", ROOMY);
        try (Producer producer = producer(compression)) {
            producer.send("large", LARGEST);
            producer.send("large", LARGEST);
        }

        for (CompletableFuture<HttpResponse<String>> answer : get("/api/records?stream=large", 24)) {
            assertThat(answer.join().body()).contains("\"size\" : 33554432");
        }
    }

    @Test
    void theConsoleShowsTheStartOfTheUsersHeaders() throws IOException {
        List<Header> headers = new ArrayList<>(Collections.nCopies(40, Header.of("braid", null)));
        headers.set(0, Header.of("large", new byte[31 << 20]));
        braid.admin().createStream("large", ROOMY);
        try (Producer producer = producer(Compression.ZSTD)) {
            producer.send(
                    "large",
                    OutgoingRecord.of(null).withHeaders(headers.subList(1, 3)).withVersion(1));
            producer.send("large", OutgoingRecord.of(null).withHeaders(headers));
        }

        JsonNode page = new ObjectMapper()
                .readTree(get("/api/records?stream=large", 1).get(0).join().body());

        assertThat(page.at("/records/0/headers").findValuesAsText("text")).containsExactly("braid", "braid");
        assertThat(page.at("/records/1/headers")).hasSize(32);
        assertThat(page.at("/records/1/headers/0/value/size").asInt()).isEqualTo(31 << 20);
    }

    private Producer producer(Compression compression) {
        return braid.producer()
                .compression(compression)
                .deliveryTimeout(Duration.ofMinutes(1))
                .build();
    }
}
