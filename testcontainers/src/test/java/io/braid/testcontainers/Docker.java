package io.braid.testcontainers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Docker's command line, run in the project's root. {@code BASE_IMAGE} is passed on from the environment. */
final class Docker {
    static final String IMAGE = "braid:local";
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final String BRAID =
            ROOT.resolve("dist/target/braid/braid/bin/braid").toString();

    private Docker() {}

    record Result(int exitCode, String output) {
        String succeeds() {
            assertThat(exitCode).as(output).isZero();
            return output;
        }

        String fails() {
            assertThat(exitCode).as(output).isPositive();
            return output;
        }
    }

    /** Skips the test without an engine, unless {@code -Dcontainers.required} is given. */
    static void assumeEngine(Class<?> test) {
        Result info = docker("info");
        if (info.exitCode() != 0) {
            assertThat(Boolean.getBoolean("containers.required"))
                    .as(info.output())
                    .isFalse();
            String message = "Skipping a test of " + test.getSimpleName() + ": 'docker info' finds no Docker engine.";
            System.err.println(message);
            abort(message);
        }
    }

    static void buildImage() {
        docker("build --build-arg BASE_IMAGE -f docker/Dockerfile -t " + IMAGE + " .")
                .succeeds();
    }

    /** Each takes arguments with a blank between them, and then any {@code more} that may have blanks of their own. */
    static Result docker(String line, Object... more) {
        return run("docker", line, more);
    }

    /** Compose comes as a plug-in or as a program of its own. */
    static Result compose(String line) {
        return docker("compose version").exitCode() == 0 ? docker("compose " + line) : run("docker-compose", line);
    }

    /** The distribution's command, outside any container. */
    static Result braid(String line, Object... more) {
        return run(BRAID, line, more);
    }

    private static Result run(String program, String line, Object... more) {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(List.of(line.split(" ")));
        for (Object argument : more) {
            command.add(argument.toString());
        }
        ProcessBuilder builder = new ProcessBuilder(command).directory(ROOT.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("BRAID_"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        try {
            Path output = Files.createTempFile("braid-command", ".out");
            try {
                int code = await(builder.redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start());
                return new Result(code, Files.readString(output));
            } finally {
                Files.delete(output);
            }
        } catch (IOException e) {
            return new Result(-1, e.getMessage());
        }
    }

    private static int await(Process process) {
        try {
            return process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
        } finally {
            process.destroyForcibly();
        }
    }
}
