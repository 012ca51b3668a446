package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.Compression;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What HTTP requests must not do to a node's process. */
@Tag("slow")
class NodeHttpTest extends LocalClusters {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Test
    void theSmallestNodeShowsTheLargestRecordsToManyAtOnce() throws IOException {
        awaitReady(local("--nodes", "1", "--port", "0", "--set", "memory=512MiB"));
        try (Braid braid = Braid.connect(nodes().get(0).get("address").asText());
                Producer producer =
                        braid.producer().compression(Compression.ZSTD).build()) {
            braid.admin().createStream("large", StreamConfig.defaults().withMaxRecordBytes(32 << 20));
            producer.send("large", new byte[32 << 20]);
            producer.send("large", new byte[32 << 20]);
        }

        for (CompletableFuture<HttpResponse<String>> answer : get("/api/records?stream=large", 8)) {
            assertThat(answer.join().body()).contains("\"size\" : 33554432");
        }
    }

    @Test
    void aStopWithRequestsUnderWayLogsNoStackTrace() throws IOException {
        awaitReady(local("--nodes", "3", "--port", "0"));
        List<ProcessHandle> nodes = processes(nodes());
        nodes.subList(1, 3).forEach(ProcessHandle::destroyForcibly);
        nodes.subList(1, 3).forEach(node -> node.onExit().join());

        // Without a quorum each takes seconds, so when the first has been answered, the last is being worked on.
        CompletableFuture.anyOf(get("/api/streams", 12).toArray(CompletableFuture<?>[]::new))
                .join();
        nodes.get(0).destroy();
        nodes.get(0).onExit().join();

        assertThat(Files.readString(folder().resolve("node-0.log"))).doesNotContain("\tat ");
    }

    private List<CompletableFuture<HttpResponse<String>>> get(String path, int times) throws IOException {
        URI uri = URI.create("http://" + nodes().get(0).get("http").asText() + path);
        List<CompletableFuture<HttpResponse<String>>> answers = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            answers.add(http.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString()));
        }
        return answers;
    }
}
