package io.braid.internal.node.console;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.DataLostException;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.ChunkView;
import io.braid.internal.node.http.Query;
import io.braid.internal.node.view.Json;
import io.braid.internal.node.view.StartText;
import io.braid.internal.protocol.Limits;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some committed records of one lane, with long fields cut short. It never waits for new ones. */
final class RecordPage {
    private static final int MAX_RECORDS = 500;
    private static final int MAX_SHOWN_BYTES = 4096;
    private static final int MAX_SHOWN_HEADERS = 32;

    /** A page ends early once it shows this much. */
    private static final int MAX_PAGE_BYTES = 1 << 20;

    private final StreamLane lane;
    private final Start from;
    private final int limit;
    private final List<Json> records = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();
    private long shownBytes;

    RecordPage(Query query) {
        lane = new StreamLane(
                query.text("stream"),
                query.number("streamlet", 0, 0, Limits.MAX_LANES_PER_STREAM),
                query.number("lane", 0, 0, Limits.MAX_LANES_PER_STREAM));
        from = StartText.parse(query.text("from", "earliest"));
        limit = query.number("limit", 50, 1, MAX_RECORDS);
    }

    /** Its {@code next} is the offset to go on from, also at the lane's end. */
    Json read(Braid braid) {
        long deadlineNanos = System.nanoTime() + OwnClient.TIMEOUT.toNanos();
        try (Consumer consumer = braid.consumer()
                .lanes(lane)
                .from(from)
                .whenBehindStart(ResetPolicy.EARLIEST)
                .bufferBytes(MAX_PAGE_BYTES)
                .timeout(OwnClient.TIMEOUT)
                .build()) {
            long end = consumer.endPositions().get(0).offset();
            if (consumer.position(lane) > end) {
                throw new IllegalArgumentException(
                        "Offset " + consumer.position(lane) + " is past the end of the lane, which is at " + end + ".");
            }
            while (consumer.position(lane) < end
                    && records.size() < limit
                    && shownBytes < MAX_PAGE_BYTES
                    && System.nanoTime() - deadlineNanos < 0) {
                readOne(consumer);
            }
            return new Json()
                    .with("records", records)
                    .with("notices", notices)
                    .with("next", consumer.position(lane))
                    .with("end", end);
        }
    }

    private void readOne(Consumer consumer) {
        try {
            consumer.poll(Duration.ofMillis(50), 1, record -> records.add(json((ChunkView) record)));
        } catch (DataLostException gap) {
            notices.add(String.valueOf(gap.getMessage()));
        }
    }

    /** A copy of a whole record could take much of a small node's heap. */
    private Json json(ChunkView record) {
        List<Json> headers = new ArrayList<>();
        record.visitHeaders((name, value) -> {
            headers.add(new Json().with("name", json(name)).with("value", json(value)));
            return headers.size() < MAX_SHOWN_HEADERS;
        });
        return new Json()
                .with("offset", record.offset())
                .with("timestamp", record.timestamp())
                .with("key", json(record.key()))
                .with("value", json(record.value()))
                .with("headers", headers);
    }

    /** The cut may fall within a character, which does not make the rest binary. */
    private @Nullable Json json(@Nullable ByteBuffer field) {
        if (field == null) {
            return null;
        }
        int size = field.remaining();
        byte[] shown = new byte[Math.min(MAX_SHOWN_BYTES, size)];
        field.get(field.position(), shown);
        shownBytes += shown.length;
        CharBuffer text = CharBuffer.allocate(shown.length);
        boolean binary = StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(shown), text, shown.length == size)
                        .isError()
                || text.flip()
                        .chars()
                        .anyMatch(letter -> Character.isISOControl(letter) && !Character.isWhitespace(letter));
        return new Json()
                .with(binary ? "hex" : "text", binary ? HexFormat.of().formatHex(shown) : text.toString())
                .with("size", size)
                .with("cut", shown.length < size);
    }
}
