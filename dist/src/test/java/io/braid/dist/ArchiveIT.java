package io.braid.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.node.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    @TempDir
    static Path scratch;

    private static Installation installation;

    @BeforeAll
    static void unpack() throws IOException {
        installation = new Installation(scratch);
    }

    @AfterAll
    static void stopWhatIsLeft() {
        installation.close();
    }

    @Test
    void theDemoRunsThroughLinksAndWritesNothingIntoTheInstallation() throws IOException {
        Path bin = Files.createDirectory(scratch.resolve("a bin"));
        Files.createSymbolicLink(
                bin.resolve("first"), bin.relativize(installation.home().resolve("bin/braid")));
        Path link = Files.createSymbolicLink(scratch.resolve("second"), bin.resolve("first"));
        List<Path> before = files();

        assertThat(installation.start(link, "--version").succeeds()).isEqualTo("braid " + Installation.VERSION + "\n");
        Command demo = installation.start(link, "demo", installation.home().resolve("LICENSE"));

        assertThat(demo.exitCode()).as(demo.output()).isZero();
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void anyUserCanReadEverythingAndRunTheLauncher() throws IOException {
        Path archive = Path.of("target/braid-" + Installation.VERSION + ".tar.gz");
        assertThat(installation
                        .start("tar", "-tvzf", archive.toAbsolutePath())
                        .succeeds()
                        .lines())
                .allMatch(entry -> entry.matches("(-rw-r--r--|drwxr-xr-x) .*|-rwxr-xr-x .*/bin/braid"));
        assertThat(List.of("README.md", "LICENSE", "docs/cli.md"))
                .allSatisfy(name ->
                        assertThat(installation.home().resolve(name)).hasSameBinaryContentAs(Path.of("..", name)));
    }

    @Test
    void theExampleConfigStartsANode() throws IOException {
        List<Integer> ports = FreePorts.pick(3);
        String address = "127.0.0.1:" + ports.get(0);
        Command node = installation
                .braid(
                        "node --set listen=" + address + " --set coordinators=0@" + address + ":" + ports.get(1)
                                + " --set kafka.listen=none --set http.listen=127.0.0.1:" + ports.get(2) + " --config",
                        installation.home().resolve("config/node.properties"))
                .ready();
        node.interrupt();

        assertThat(node.exitCode()).isEqualTo(143);
        assertThat(scratch.resolve("braid-data")).isNotEmptyDirectory();
    }

    @Test
    void bashCompletesCommandsAndOptions() throws IOException {
        assertThat(complete("braid", "cluster", "dr")).isEqualTo("drain");
        assertThat(complete("braid", "stream", "create", "--dur")).isEqualTo("--durability");
    }

    @Test
    void aCopyOfTheLauncherAloneSaysWhatToDo() throws IOException {
        Path copy = Files.copy(installation.home().resolve("bin/braid"), scratch.resolve("copy"));
        Command command = installation.start("sh", copy, "demo");

        assertThat(command.exitCode()).isOne();
        assertThat(command.output()).startsWith("Error: ").contains("Link to bin/braid");
    }

    private static String complete(String... words) throws IOException {
        String script = """
                . "$0"; read -ra COMP_WORDS <<<"$1"; COMP_LINE=$1; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_braid 2>/dev/null; echo "${COMPREPLY[*]}"
                """;
        Path completion = installation.home().resolve("completion/braid.bash");
        return installation
                .start("bash", "-c", script, completion, String.join(" ", words))
                .succeeds()
                .strip();
    }

    private static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(installation.home())) {
            return files.sorted().toList();
        }
    }
}
