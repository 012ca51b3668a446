package io.braid.internal.cli.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one line of {@code jsonl}: what {@link JsonRecordWriter} writes, and the shorter forms that people type. */
public final class JsonRecordReader {
    private static final String AS_IT_IS = " To store each line as it is, use --format lines.";
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final String line;
    private final JsonParser parser;

    private JsonRecordReader(String line, JsonParser parser) {
        this.line = line;
        this.parser = parser;
    }

    /** The longest line that a record within the limit can need: JSON spends six characters on a control byte. */
    public static int maxLineBytes(int maxRecordBytes) {
        return 6 * maxRecordBytes + (1 << 20);
    }

    /** Returns null for a blank line. Throws an {@link IllegalArgumentException} whose message is fit for users. */
    public static @Nullable OutgoingRecord read(ByteBuffer bytes) {
        String line = decode(bytes);
        if (line.isBlank()) {
            return null;
        }
        try (JsonParser parser = JSON.createParser(line)) {
            return new JsonRecordReader(line, parser).record();
        } catch (JsonEOFException e) {
            throw new IllegalArgumentException("The JSON is cut short. Put each whole object on one line.", e);
        } catch (JsonProcessingException e) {
            String column = e.getLocation() == null
                    ? ""
                    : " at column " + e.getLocation().getColumnNr();
            throw new IllegalArgumentException(
                    "The JSON is malformed" + column + ": " + e.getOriginalMessage() + ".", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private OutgoingRecord record() throws IOException {
        require(
                parser.nextToken() == JsonToken.START_OBJECT,
                "A record is one JSON object, such as {\"value\": \"hello\"}." + AS_IT_IS);
        byte[] value = null;
        List<byte[]> keys = List.of();
        List<Header> headers = List.of();
        Long timestamp = null;
        Long version = null;
        int valueFields = 0;
        int keyFields = 0;
        for (String field = nextField(); field != null; field = nextField()) {
            switch (field) {
                case "value", "value_base64" -> {
                    value = bytes(field);
                    valueFields++;
                }
                case "key", "key_base64", "keys", "keys_base64" -> {
                    keys = isNull() ? keys : keys(field);
                    keyFields += isNull() ? 0 : 1;
                }
                case "headers" -> headers = isNull() ? List.of() : headers();
                case "timestamp" -> timestamp = isNull() ? null : timestamp();
                case "version" ->
                    version = isNull() ? null : wholeNumber("\"version\" must be a whole number of 64 bits.");
                // These say where a consumed record was. The cluster decides where it goes now.
                case "stream", "streamlet", "lane", "offset" -> parser.skipChildren();
                default ->
                    throw new IllegalArgumentException("\"" + field + "\" is not a field of a record, which has"
                            + " value, key, keys, headers, timestamp and version." + AS_IT_IS);
            }
        }
        require(
                line.substring(offsetAfterToken()).isBlank(),
                "There is text after the object. Put one object on each line.");
        require(valueFields == 1, "A record needs one \"value\", which may be null, or one \"value_base64\".");
        require(keyFields <= 1, "A record may have only one of \"key\", \"key_base64\", \"keys\" and \"keys_base64\".");
        OutgoingRecord record = OutgoingRecord.of(value).withKeys(keys).withHeaders(headers);
        record = timestamp == null ? record : record.withTimestamp(timestamp);
        return version == null ? record : record.withVersion(version);
    }

    private List<byte[]> keys(String field) throws IOException {
        if (!field.startsWith("keys")) {
            return List.of(presentBytes(field));
        }
        require(parser.isExpectedStartArrayToken(), "\"" + field + "\" must be an array.");
        List<byte[]> keys = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            require(!isNull(), "\"" + field + "\" must not hold null.");
            keys.add(presentBytes(field));
        }
        return keys;
    }

    private List<Header> headers() throws IOException {
        List<Header> headers = new ArrayList<>();
        if (parser.isExpectedStartObjectToken()) {
            for (String name = nextField(); name != null; name = nextField()) {
                headers.add(Header.of(name, bytes("value")));
            }
            return headers;
        }
        String form = "Write \"headers\" as {\"a\": \"b\"} or as [{\"name\": \"a\", \"value\": \"b\"}].";
        require(parser.isExpectedStartArrayToken(), form);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            require(parser.isExpectedStartObjectToken(), form);
            String name = null;
            byte[] value = null;
            for (String field = nextField(); field != null; field = nextField()) {
                if (field.equals("name") && parser.hasToken(JsonToken.VALUE_STRING)) {
                    name = parser.getText();
                } else {
                    require(value == null && (field.equals("value") || field.equals("value_base64")), form);
                    value = bytes(field);
                }
            }
            if (name == null) {
                throw new IllegalArgumentException(form);
            }
            headers.add(Header.of(name, value));
        }
        return headers;
    }

    private long timestamp() throws IOException {
        String form =
                "\"timestamp\" must be epoch milliseconds, or a time with a zone such as \"2031-05-04T12:00:00Z\".";
        if (!parser.hasToken(JsonToken.VALUE_STRING)) {
            return wholeNumber(form);
        }
        try {
            return OffsetDateTime.parse(parser.getText().replace(' ', 'T'))
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(form, e);
        }
    }

    private long wholeNumber(String otherwise) throws IOException {
        require(
                parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER,
                otherwise);
        return parser.getLongValue();
    }

    private byte @Nullable [] bytes(String field) throws IOException {
        return isNull() ? null : presentBytes(field);
    }

    /** A string stands for its UTF-8 bytes, and any other JSON for its own text, exactly as written. */
    private byte[] presentBytes(String field) throws IOException {
        boolean string = parser.hasToken(JsonToken.VALUE_STRING);
        if (field.endsWith("_base64")) {
            require(string, "\"" + field + "\" must hold Base64 in a string.");
            try {
                return Base64.getDecoder().decode(parser.getText());
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("\"" + field + "\" is not Base64: " + e.getMessage() + ".", e);
            }
        }
        if (parser.currentToken().isScalarValue()) {
            return encode(parser.getText());
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        return encode(line.substring(start, offsetAfterToken()));
    }

    /** Moves on to the next field's value and returns its name, or null at the end of the object. */
    private @Nullable String nextField() throws IOException {
        String name = parser.nextFieldName();
        if (name != null) {
            parser.nextToken();
        }
        return name;
    }

    private int offsetAfterToken() {
        return (int) parser.currentLocation().getCharOffset();
    }

    private boolean isNull() {
        return parser.hasToken(JsonToken.VALUE_NULL);
    }

    private static byte[] encode(String text) {
        try {
            ByteBuffer bytes = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
            byte[] exact = new byte[bytes.remaining()];
            bytes.get(exact);
            return exact;
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    "A string has half of a surrogate pair. Give bytes that are not text in Base64.", e);
        }
    }

    private static String decode(ByteBuffer bytes) {
        try {
            String line = StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
            // Files joined with cat keep their byte-order marks.
            return line.startsWith("\uFEFF") ? line.substring(1) : line;
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The text is not UTF-8. Save it as UTF-8.", e);
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
