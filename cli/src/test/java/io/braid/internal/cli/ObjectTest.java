package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectTest {
    @TempDir
    Path folder;

    private static EmbeddedCluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedCluster.start(1);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1 << 20, (20 << 20) + 7})
    void aFileComesBackUnchanged(int bytes) throws IOException {
        byte[] content = new byte[bytes];
        new Random(bytes).nextBytes(content);
        Path file = Files.write(folder.resolve("in"), content);
        Path copy = Files.writeString(folder.resolve("out"), "replaced");

        braid("object put size-" + bytes, file).succeeds();
        braid("object get size-" + bytes, copy).succeeds();

        assertThat(Files.mismatch(file, copy)).isNegative();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out");
    }

    @Test
    void pipesWorkAndTheLayoutIsAsDocumented() {
        piped("abc", "object put piped -").succeeds();

        assertThat(braid("object get piped -").succeeds().text()).isEqualTo("abc");
        assertThat(braid("consume piped --key-separator =").succeeds().text())
                .isEqualTo("braid-object-part=abc\n" + manifestOfAbc());
        piped("other", "object put piped -").fails(1, "is taken", "braid stream delete piped");
    }

    @Test
    void whatIsNotAWholeObjectIsRefusedAndLeavesTheFileAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("out"), "kept");
        write("ordinary", "a line\n");
        write("unsealed", "braid-object-part=abc\n" + manifestOfAbc());
        write("half", "braid-object-part=abc\n");
        write("changed", "braid-object-part=abd\n" + manifestOfAbc());
        write("later", "braid-object={\"version\":2}\n");
        piped("abc", "object put cut -").succeeds();
        braid("stream trim cut --before 1").succeeds();
        List.of("ordinary", "half", "changed", "later")
                .forEach(name -> braid("stream seal " + name).succeeds());

        braid("object get ordinary", file).fails(1, "an ordinary stream");
        braid("object get unsealed", file).fails(1, "not sealed", "braid stream delete unsealed");
        braid("object get half", file).fails(1, "half-written");
        braid("object get changed", file).fails(1, "is not what was put", "SHA-256");
        braid("object get later", file).fails(1, "A later release");
        braid("object get cut", file).fails(1, "lost its first 1 record");
        braid("object get absent", file).fails(1, "absent");
        braid("object get cut", folder).fails(1, "is a folder");

        assertThat(file).hasContent("kept");
        assertThat(folder.toFile().list()).containsExactly("out");
    }

    @Test
    void aPutWhoseInputBreaksSaysWhatItLeft() {
        InputStream broken = new InputStream() {
            private int left = 3 << 20;

            @Override
            public int read() throws IOException {
                if (left-- <= 0) {
                    throw new IOException("the disk has gone");
                }
                return 1;
            }
        };
        new Run(broken, "object put broken - --servers", cluster.servers())
                .fails(1, "the disk has gone", "braid stream delete broken");

        assertThat(braid("object get broken -").fails(1, "not sealed").bytes()).isEmpty();
    }

    private static String manifestOfAbc() {
        return "braid-object={\"version\":1,\"length\":3,\"sha256\":"
                + "\"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\"}\n";
    }

    private static void write(String stream, String lines) {
        piped(lines, "produce " + stream + " --create --key-separator =").succeeds();
    }

    private static Run braid(String line, Object... more) {
        return Run.braid(line + " --servers " + cluster.servers(), more);
    }

    private static Run piped(String input, String line) {
        return Run.braid(input.getBytes(StandardCharsets.UTF_8), line + " --servers", cluster.servers());
    }
}
