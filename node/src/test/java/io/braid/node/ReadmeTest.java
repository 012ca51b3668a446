package io.braid.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    /** What a program that depends on the client alone has on its class path. */
    private static final Pattern CLIENT_JAR =
            Pattern.compile("(braid-)?(client|protocol)([/\\\\]target[/\\\\]classes|-[^/\\\\]*SNAPSHOT\\.jar)$"
                    + "|[/\\\\](netty|lz4|zstd|jspecify)-[^/\\\\]*$");

    @Test
    void theJavaExampleCompilesAndRunsWithOnlyTheClientAndNoFlags(@TempDir Path folder) throws Exception {
        Matcher example =
                Pattern.compile("```java\n(.*?)```", Pattern.DOTALL).matcher(Files.readString(Path.of("../README.md")));
        assertThat(example.find()).isTrue();
        Path source = Files.writeString(folder.resolve("Example.java"), example.group(1));
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> CLIENT_JAR.matcher(entry).find())
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path errors = folder.resolve("errors");

        try (EmbeddedCluster cluster = EmbeddedCluster.start(3)) {
            Process process = new ProcessBuilder(java, "-cp", classPath, source.toString(), cluster.servers())
                    .redirectError(errors.toFile())
                    .start();
            try {
                String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
                assertThat(output).isEqualTo("ada /home" + System.lineSeparator());
            } finally {
                process.destroyForcibly();
            }
        }
    }
}
