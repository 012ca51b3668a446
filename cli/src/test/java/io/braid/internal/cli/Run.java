package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One run of the braid command in this process. Its output can be read while it runs. */
final class Run {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Integer> exitCode;
    private volatile boolean readerGone;

    /** @param line arguments with a blank between them, and then any {@code more} that may have blanks of their own */
    Run(InputStream in, String line, Object... more) {
        this(Map.of(), in, line, more);
    }

    Run(Map<String, String> environment, InputStream in, String line, Object... more) {
        String[] arguments = Stream.concat(
                        Stream.of(line.split(" ")).filter(word -> !word.isEmpty()),
                        Stream.of(more).map(Object::toString))
                .toArray(String[]::new);
        Terminal terminal = new Terminal(
                in,
                new Output(out, () -> readerGone),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                environment,
                false);
        exitCode = CompletableFuture.supplyAsync(() -> Main.run(terminal, arguments), task -> new Thread(task).start());
    }

    static Run braid(String line, Object... more) {
        return new Run(InputStream.nullInputStream(), line, more);
    }

    static Run braid(byte[] input, String line, Object... more) {
        return new Run(new ByteArrayInputStream(input), line, more);
    }

    Run succeeds() {
        assertThat(exitCode.join()).as(err.toString(StandardCharsets.UTF_8)).isZero();
        assertThat(err.toString(StandardCharsets.UTF_8)).isEmpty();
        return this;
    }

    /** For a command that warns on its way, so that the error is not the first thing on stderr. */
    String stderrOfExit(int code) {
        assertThat(exitCode.join()).isEqualTo(code);
        return err.toString(StandardCharsets.UTF_8);
    }

    Run fails(int code, String... phrases) {
        int actual = exitCode.join();
        assertThat(err.toString(StandardCharsets.UTF_8))
                .startsWith("Error: ")
                .contains(phrases)
                .doesNotContain("Exception");
        assertThat(actual).isEqualTo(code);
        return this;
    }

    void closeOutput() {
        readerGone = true;
    }

    byte[] bytes() {
        return out.toByteArray();
    }

    String text() {
        return out.toString(StandardCharsets.UTF_8);
    }

    JsonNode json() throws IOException {
        return new ObjectMapper().readTree(bytes());
    }
}
