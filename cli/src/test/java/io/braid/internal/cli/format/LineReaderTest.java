package io.braid.internal.cli.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    private static final Charset BYTES = StandardCharsets.ISO_8859_1;

    @Test
    void anyBytesComeBackHoweverTheyArrive() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            List<String> lines = new ArrayList<>(List.of("first"));
            for (int i = random.nextInt(30); i > 0; i--) {
                byte[] line = new byte[random.nextInt(200) == 0 ? 600_000 : random.nextInt(40)];
                random.nextBytes(line);
                lines.add(new String(line, BYTES).replace('\n', '\u000B').replaceAll("\r\\z", "."));
            }
            String newline = random.nextBoolean() ? "\n" : "\r\n";
            boolean open = random.nextBoolean() && !lines.get(lines.size() - 1).isEmpty();
            String text = String.join(newline, lines) + (open ? "" : newline);

            assertThat(read(dribble(text.getBytes(BYTES), random), 600_000, BYTES))
                    .as("round " + round)
                    .isEqualTo(lines);
        }
    }

    @Test
    void markedTextBecomesUtf8WithoutItsMark() throws IOException {
        Random random = new Random(2);
        int[] letters = "aé\u0A0D\u0D0A漢😀 ".codePoints().toArray();
        for (int round = 0; round < 300; round++) {
            List<String> lines = new ArrayList<>();
            for (int i = random.nextInt(10); i > 0; i--) {
                int[] line = random.ints(random.nextInt(20), 0, letters.length)
                        .map(index -> letters[index])
                        .toArray();
                lines.add(new String(line, 0, line.length));
            }
            Charset charset = List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)
                    .get(round % 3);
            String text = lines.stream().map(line -> line + "\r\n").collect(Collectors.joining("", "\uFEFF", ""));

            assertThat(read(dribble(text.getBytes(charset), random), 100, StandardCharsets.UTF_8))
                    .isEqualTo(lines);
        }
    }

    @Test
    void aLineAtTheLimitFitsWhateverItsEnding() throws IOException {
        assertThat(read(bytes("abc\r\nabc\nabcd\nabc"), 3, BYTES)).containsExactly("abc", "abc", "abc...", "d", "abc");
    }

    @Test
    void anEndlessLineIsCutWithoutBeingReadToItsEnd() throws IOException {
        LineReader reader = new LineReader(
                new SequenceInputStream(bytes("one\n"), new InputStream() {
                    @Override
                    public int read() {
                        return 'x';
                    }
                }),
                1 << 20);
        reader.next();

        assertThat(reader.next().remaining()).isEqualTo(1 << 20);
        assertThat(reader.isCut()).isTrue();
        assertThat(reader.number()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "a\n", "a longer line\r\n", "\u00EF\u00BB\u00BF\n", "\u00FF\u00FEa\0\n\0"})
    void aWholeLineIsReturnedWithoutWaitingForMore(String text) throws IOException {
        InputStream silent = new InputStream() {
            @Override
            public int read() {
                throw new AssertionError("This read would wait");
            }
        };

        assertThat(new LineReader(TextInput.decode(new SequenceInputStream(bytes(text), silent)), 100).next())
                .isNotNull();
    }

    @Test
    void brokenUtf16FailsAtItsLine() throws IOException {
        LineReader reader = new LineReader(TextInput.decode(bytes("\u00FE\u00FF\0a\0\n\u00DC\0\0\n")), 100);
        reader.next();

        assertThatThrownBy(reader::next).hasMessageContaining("not valid UTF-16");
        assertThat(reader.number()).isEqualTo(2);
    }

    private static List<String> read(InputStream in, int maxLineBytes, Charset charset) throws IOException {
        LineReader reader = new LineReader(TextInput.decode(in), maxLineBytes);
        List<String> lines = new ArrayList<>();
        for (ByteBuffer line = reader.next(); line != null; line = reader.next()) {
            lines.add(charset.decode(line) + (reader.isCut() ? "..." : ""));
        }
        return lines;
    }

    private static InputStream bytes(String text) {
        return new ByteArrayInputStream(text.getBytes(BYTES));
    }

    private static InputStream dribble(byte[] bytes, Random random) {
        int most = 1 << random.nextInt(20);
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(most)));
            }
        };
    }
}
