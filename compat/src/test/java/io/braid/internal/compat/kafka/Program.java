package io.braid.internal.compat.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A child process. It is killed at the latest when the tests end. */
final class Program implements AutoCloseable {
    private static final Map<String, String> LIBRARIES = new ConcurrentHashMap<>();

    private final List<String> command;
    private final Process process;
    private final Path out;
    private final Path err;

    Program(Object... words) {
        command = Stream.of(words)
                .flatMap(word -> word instanceof Object[] several ? Stream.of(several) : Stream.of(word))
                .map(String::valueOf)
                .toList();
        try {
            Path logs = Files.createDirectories(Path.of("target", "programs"));
            out = Files.createTempFile(logs, "", ".out");
            err = Path.of(out + ".err");
            process = new ProcessBuilder(command)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** A main class of Apache Kafka's, with the libraries that it was released with. */
    static Program java(String mainClass, Object... arguments) {
        return of("kafka", mainClass, arguments);
    }

    /** A main class among a profile's libraries. */
    static Program of(String profile, String mainClass, Object... arguments) {
        return javaWith(libraries(profile), mainClass, arguments);
    }

    /** Compiles one of the programs with a profile's libraries, and starts it. */
    static Program compiled(String profile, String name, Object... arguments) {
        String libraries = libraries(profile);
        String classes = Path.of("target", "classes-" + profile).toString();
        String source = Path.of("programs", name + ".java").toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes, "-cp", libraries, source))
                .isZero();
        return javaWith(classes + File.pathSeparator + libraries, name, arguments);
    }

    /** The class path of a profile in {@code libraries/pom.xml}. */
    private static String libraries(String profile) {
        return LIBRARIES.computeIfAbsent(profile, key -> {
            Path list = Path.of("target", profile + ".classpath").toAbsolutePath();
            new Program("mvn", "-B", "-q", "-f", "libraries/pom.xml", "-P" + profile, "-Dmdep.outputFile=" + list)
                    .output();
            return read(list);
        });
    }

    private static Program javaWith(String classPath, String mainClass, Object... arguments) {
        return new Program(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                new String[] {"-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"},
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                classPath,
                mainClass,
                arguments);
    }

    Program withInput(String text) throws IOException {
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
        return this;
    }

    /** Waits for it to succeed. */
    String output() {
        int status = process.onExit().orTimeout(170, TimeUnit.SECONDS).join().exitValue();
        assertThat(status).as(this::toString).isZero();
        return read(out);
    }

    /** Waits for it to fail, and returns what it has said. */
    String failure() {
        assertThat(process.onExit().orTimeout(170, TimeUnit.SECONDS).join().exitValue())
                .as(this::toString)
                .isNotZero();
        return read(err);
    }

    void stop() {
        process.destroy();
        process.onExit().join();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public String toString() {
        return command.stream().filter(word -> !word.contains(".jar")).toList() + "\n" + read(out) + read(err);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
