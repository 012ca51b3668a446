package io.braid.internal.cli.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.StreamRecord;
import io.braid.internal.cli.terminal.Output;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRecordsTest {
    private record Stored(
            Position position,
            long timestamp,
            List<byte[]> keys,
            byte[] value,
            List<Header> headers,
            OptionalLong version)
            implements StreamRecord {}

    @Test
    void everyRecordSurvivesARoundTripOnOneLine() {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            Stored stored = randomRecord(random);
            byte[] line = write(stored);

            OutgoingRecord read = JsonRecordReader.read(ByteBuffer.wrap(line));

            assertThat(line).containsOnlyOnce('\n').endsWith('\n');
            assertThat(read.value()).isEqualTo(stored.value());
            assertThat(read.keys()).containsExactlyElementsOf(stored.keys());
            assertThat(read.headers()).isEqualTo(stored.headers());
            assertThat(read.timestamp()).hasValue(stored.timestamp());
            assertThat(read.version()).isEqualTo(stored.version());
        }
    }

    @Test
    void aDamagedLineIsReadOrRefusedWithASentence() {
        Random random = new Random(2);
        String syntax = "{}[]\",:\\ -0.enul";
        for (int round = 0; round < 5_000; round++) {
            byte[] line = write(randomRecord(random));
            line[random.nextInt(line.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : syntax.charAt(random.nextInt(syntax.length())));
            try {
                assertThat(JsonRecordReader.read(ByteBuffer.wrap(line))).isNotNull();
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage()).endsWith(".");
            }
        }
    }

    @Test
    void shorterFormsAreUnderstood() {
        OutgoingRecord record = read("""
                {"key": 17, "value": {"price": 1.10, "tags": [ "é" ]}, \
                "headers": {"a": "b"}, "timestamp": "1970-01-01 01:00:02+01:00"}""");

        assertThat(record.keys()).containsExactly(utf8("17"));
        assertThat(record.value()).isEqualTo(utf8("{\"price\": 1.10, \"tags\": [ \"é\" ]}"));
        assertThat(record.headers()).containsExactly(Header.of("a", utf8("b")));
        assertThat(record.timestamp()).hasValue(2_000);
        assertThat(read(" \t")).isNull();
    }

    @Test
    void aLargeNestedValueIsKeptExactly() {
        String value = "[" + "\"é\", ".repeat(50_000) + "1e3]";

        assertThat(read("{\"value\": " + value + ", \"key\": \"k\"} ").value()).isEqualTo(utf8(value));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"value": 1}]                              | one JSON object
            {"value": 1} {"value": 2}                   | text after the object
            {"value": 1                                 | cut short
            {"value": 1,}                               | malformed at column 13
            {"value": 1, "value": 2}                    | Duplicate
            {"user": "ann"}                             | use --format lines
            {"key": "k"}                                | needs one "value"
            {"value": 1, "value_base64": "AA=="}        | needs one "value"
            {"value": 1, "key": "a", "keys": ["b"]}     | only one of
            {"value_base64": "?"}                       | not Base64
            {"value": "\\ud800"}                        | surrogate
            {"value": 1, "timestamp": 1.5}              | epoch milliseconds
            {"value": 1, "timestamp": "2031-05-04T12:00"} | with a zone
            {"value": 1, "headers": [{"value": "b"}]}   | Write "headers" as
            """)
    void aMistakeIsRefusedWithItsFix(String line, String sentence) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(line)).withMessageContaining(sentence);
    }

    private static OutgoingRecord read(String line) {
        return JsonRecordReader.read(ByteBuffer.wrap(utf8(line)));
    }

    private static byte[] write(Stored record) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Output out = new Output(bytes, () -> false);
        new JsonRecordWriter(out).write(record);
        out.flush();
        return bytes.toByteArray();
    }

    private static Stored randomRecord(Random random) {
        return new Stored(
                new Position("s", 1, 0, random.nextInt(1_000)),
                random.nextLong(Long.MAX_VALUE),
                Stream.generate(() -> bytes(random)).limit(random.nextInt(4)).toList(),
                random.nextInt(8) == 0 ? null : bytes(random),
                Stream.generate(() -> Header.of(text(random), random.nextBoolean() ? null : bytes(random)))
                        .limit(random.nextInt(3))
                        .toList(),
                random.nextBoolean() ? OptionalLong.empty() : OptionalLong.of(random.nextLong()));
    }

    private static byte[] bytes(Random random) {
        byte[] bytes = utf8(text(random));
        if (bytes.length > 0 && random.nextBoolean()) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        return bytes;
    }

    private static String text(Random random) {
        String[] pieces = {"a", "\"", "\\", "\n", "\0", "é", "漢", "😀", "\uFEFF", "\u2028"};
        return random.ints(random.nextInt(6), 0, pieces.length)
                .mapToObj(index -> pieces[index])
                .collect(Collectors.joining());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
