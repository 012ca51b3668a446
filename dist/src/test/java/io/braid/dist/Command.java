package io.braid.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A process whose output can be read while it runs. */
final class Command {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path out;
    private final Path err;
    private final Process process;

    Command(ProcessBuilder builder, Path outputs) throws IOException {
        out = Path.of(outputs + ".out");
        err = Path.of(outputs + ".err");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        process.getOutputStream().close();
    }

    /** Returns stdout, once the process has ended well with nothing on stderr. */
    String succeeds() throws IOException {
        assertThat(exitCode()).as(output()).isZero();
        assertThat(Files.readString(err)).isEmpty();
        return Files.readString(out);
    }

    Command ready() throws IOException {
        await().atMost(PATIENCE)
                .until(() -> !process.isAlive() || Files.readString(out).contains("ready"));
        assertThat(output()).containsPattern("(?m)^ready");
        return this;
    }

    int exitCode() {
        await().atMost(PATIENCE).pollDelay(Duration.ZERO).until(() -> !process.isAlive());
        return process.exitValue();
    }

    void interrupt() {
        process.destroy();
    }

    String output() throws IOException {
        return Files.readString(out) + Files.readString(err);
    }
}
