package io.braid.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The archive, unpacked under a path with a blank, and the processes started from it. Closing ends them. */
final class Installation implements AutoCloseable {
    static final String VERSION = System.getProperty("braid.version");

    private final Path scratch;
    private final Path home;
    private final List<Command> started = new ArrayList<>();
    private Path javaHome = Path.of(System.getProperty("java.home"));

    Installation(Path scratch) throws IOException {
        this.scratch = scratch;
        Path parent = Files.createDirectory(scratch.resolve("my apps"));
        home = parent.resolve("braid-" + VERSION);
        Path archive = Path.of("target", "braid-" + VERSION + ".tar.gz").toAbsolutePath();
        assertThat(start("tar", "-xzf", archive, "-C", parent).succeeds()).isEmpty();
    }

    Path home() {
        return home;
    }

    void useJava(Path javaHome) {
        this.javaHome = javaHome;
    }

    /** @param line arguments with a blank between them, and then any {@code more} that may have blanks of their own */
    Command braid(String line, Object... more) throws IOException {
        List<Object> words = new ArrayList<>(List.of(home.resolve("bin/braid")));
        words.addAll(List.of(line.split(" ")));
        words.addAll(List.of(more));
        return start(words.toArray());
    }

    Command start(Object... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder().directory(scratch.toFile());
        for (Object word : words) {
            builder.command().add(word.toString());
        }
        builder.environment().keySet().removeIf(name -> name.startsWith("BRAID_") || name.endsWith("_OPTIONS"));
        builder.environment().put("JAVA_HOME", javaHome.toString());
        builder.environment().put("BRAID_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Command command = new Command(builder, scratch.resolve("command-" + started.size()));
        started.add(command);
        return command;
    }

    @Override
    public void close() {
        started.forEach(Command::interrupt);
        started.forEach(Command::exitCode);
    }
}
