package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that run {@code braid local} and its nodes as real processes. */
abstract class LocalClusters {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path scratch;

    private final List<Process> started = new ArrayList<>();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @AfterEach
    void stopWhatIsLeft() {
        for (Process process : started) {
            process.destroy();
            process.onExit().join();
        }
    }

    Process local(String... options) throws IOException {
        return localIn(Path.of("."), options);
    }

    Process localIn(Path workingFolder, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("local", "--dir", folder().toString()));
        arguments.addAll(List.of(options));
        return start(workingFolder, arguments);
    }

    /** Any command, with a pipe as its standard input. */
    Process start(Path workingFolder, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(workingFolder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(started.size()).toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("BRAID_"));
        builder.environment().put("BRAID_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Process process = builder.start();
        started.add(process);
        return process;
    }

    Process awaitReady(Process local) throws IOException {
        await().atMost(PATIENCE).until(() -> !local.isAlive() || output(local).contains("ready"));
        assertThat(output(local)).containsPattern("(?m)^ready");
        return local;
    }

    String output(Process process) throws IOException {
        return Files.readString(log(started.indexOf(process)));
    }

    private Path log(int index) {
        return scratch.resolve("local-" + index + ".out");
    }

    Path folder() {
        return scratch.resolve("my cluster");
    }

    JsonNode nodes() throws IOException {
        return new ObjectMapper()
                .readTree(folder().resolve("cluster.json").toFile())
                .get("nodes");
    }

    /** Asks the first node several times at once. */
    List<CompletableFuture<HttpResponse<String>>> get(String path, int times) throws IOException {
        URI uri = URI.create("http://" + nodes().get(0).get("http").asText() + path);
        List<CompletableFuture<HttpResponse<String>>> answers = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            answers.add(http.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString()));
        }
        return answers;
    }

    static List<ProcessHandle> processes(JsonNode nodes) {
        return nodes.findValues("pid").stream()
                .map(pid -> ProcessHandle.of(pid.asLong()).orElseThrow())
                .toList();
    }
}
