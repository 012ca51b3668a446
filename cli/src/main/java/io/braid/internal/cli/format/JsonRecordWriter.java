package io.braid.internal.cli.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.braid.client.Header;
import io.braid.client.StreamRecord;
import io.braid.internal.cli.terminal.Output;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each record as a line of JSON. Bytes that are not UTF-8 go in Base64, in a field whose name says so. */
public final class JsonRecordWriter {
    private static final String BASE64 = "_base64";

    private final JsonGenerator json;

    public JsonRecordWriter(Output out) {
        try {
            json = JsonFactory.builder()
                    .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                    .build()
                    .createGenerator(out);
            json.setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The whole line is in the output's buffer when this returns. */
    public void write(StreamRecord record) {
        try {
            json.writeStartObject();
            json.writeStringField("stream", record.stream());
            json.writeNumberField("streamlet", record.position().streamlet());
            json.writeNumberField("lane", record.position().lane());
            json.writeNumberField("offset", record.offset());
            json.writeNumberField("timestamp", record.timestamp());
            writeKeys(record.keys());
            writeField("value", record.value());
            writeHeaders(record.headers());
            if (record.version().isPresent()) {
                json.writeNumberField("version", record.version().getAsLong());
            }
            json.writeEndObject();
            json.writeRaw('\n');
            json.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeKeys(List<byte[]> keys) throws IOException {
        if (keys.size() <= 1) {
            writeField("key", keys.isEmpty() ? null : keys.get(0));
            return;
        }
        boolean text = keys.stream().allMatch(JsonRecordWriter::isText);
        json.writeArrayFieldStart(text ? "keys" : "keys" + BASE64);
        for (byte[] key : keys) {
            writeBytes(key, text);
        }
        json.writeEndArray();
    }

    private void writeHeaders(List<Header> headers) throws IOException {
        if (headers.isEmpty()) {
            return;
        }
        json.writeArrayFieldStart("headers");
        for (Header header : headers) {
            json.writeStartObject();
            json.writeStringField("name", header.name());
            writeField("value", header.value());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void writeField(String name, byte @Nullable [] bytes) throws IOException {
        if (bytes == null) {
            json.writeNullField(name);
            return;
        }
        boolean text = isText(bytes);
        json.writeFieldName(text ? name : name + BASE64);
        writeBytes(bytes, text);
    }

    private void writeBytes(byte[] bytes, boolean text) throws IOException {
        if (text) {
            json.writeUTF8String(bytes, 0, bytes.length);
        } else {
            json.writeBinary(bytes);
        }
    }

    private static boolean isText(byte[] bytes) {
        return ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), StandardCharsets.UTF_8);
    }
}
