package io.braid.internal.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsFileTest {
    private static final List<String> VALUES = List.of(
            "C:\\new\\table\\users", "D:\\data\\", "\\\\server\\share", "/srv/données 2", "0@a:1,1@b:2", "a=b#c", "");

    @TempDir
    Path folder;

    @Test
    void theWayAFileWasSavedDoesNotChangeItsValues() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            Charset charset =
                    pick(random, List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE));
            String newline = pick(random, List.of("\n", "\r\n", "\r"));
            StringBuilder text =
                    new StringBuilder(charset != StandardCharsets.UTF_8 || random.nextBoolean() ? "\uFEFF" : "");
            Map<String, String> expected = new HashMap<>();
            for (Setting<?> setting : Settings.ALL) {
                String value = pick(random, VALUES);
                expected.put(setting.key(), value);
                text.append(pick(
                                random,
                                List.of("", " ", "\t", newline, "# a comment \\" + newline, "! another" + newline)))
                        .append(setting.key())
                        .append(pick(random, List.of("=", " = ", ": ", "\t=")))
                        .append(random.nextInt(4) == 0 ? '"' + value + '"' : value)
                        .append(pick(random, List.of("", " ", "\t ", "\u00A0")))
                        .append(newline);
            }
            String saved =
                    random.nextBoolean() ? text.toString() : text.toString().stripTrailing();

            assertThat(read(saved.getBytes(charset))).as(saved).isEqualTo(expected);
        }
    }

    @Test
    void whatJavaPropertiesWritesIsReadBack() throws IOException {
        for (String value : VALUES) {
            Properties properties = new Properties();
            properties.setProperty("data.dir", value);
            StringWriter text = new StringWriter();
            properties.store(text, null);

            assertThat(read(text.toString())).containsEntry("data.dir", value);
        }
        assertThat(read("node.rack=Z\\u00FCrich")).containsEntry("node.rack", "Zürich");
    }

    @Test
    void aListMayContinueOnTheNextLine() throws IOException {
        assertThat(read("coordinators=0@a:1,\\\n  1@b:1,\\\n  2@c:1\nnode.id=2"))
                .isEqualTo(Map.of("coordinators", "0@a:1,1@b:1,2@c:1", "node.id", "2"));
    }

    @Test
    void whatIsAmbiguousIsRefusedWithItsLine() {
        assertThatThrownBy(() -> read("node.id=1\n\nnode.id=2"))
                .hasMessageContainingAll("set twice", "line 1 of", "line 3 of");
        assertThatThrownBy(() -> read("\ndata.dir=/data # fast disk"))
                .hasMessageContainingAll("line 2 of", "Move the comment");
        assertThatThrownBy(() -> read("[node]\nid=1")).hasMessageContaining("no KEY=VALUE in line 1 of");
        assertThatThrownBy(() -> read("# é\ndata.dir=é".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContainingAll("line 2 of", "Save the file as UTF-8");
        assertThatThrownBy(() -> read(new byte[2 << 20])).hasMessageContaining("too large");
        assertThatThrownBy(() -> new SettingsLoader().file(folder.resolve("absent")))
                .hasMessageContaining("does not exist");
    }

    private Map<String, String> read(String text) throws IOException {
        return read(text.getBytes(StandardCharsets.UTF_8));
    }

    private Map<String, String> read(byte[] bytes) throws IOException {
        return new SettingsLoader()
                .file(Files.write(folder.resolve("node.properties"), bytes))
                .values();
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
