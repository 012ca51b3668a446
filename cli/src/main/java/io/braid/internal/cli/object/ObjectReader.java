package io.braid.internal.cli.object;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.DataLostException;
import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Progress;
import io.braid.internal.cli.terminal.Terminal;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads a stream that has proved to be a whole object. */
final class ObjectReader {
    private static final long BUFFER_BYTES = 16 << 20;
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final ByteBuffer PART_KEY = Manifest.bytes(Manifest.PART_KEY);

    private final Braid braid;
    private final String name;
    private final Manifest manifest;
    private @Nullable Manifest last;
    private long lastOffset;

    /** Throws a sentence that says what the stream is instead, before any part is read. */
    ObjectReader(Braid braid, String name) {
        this.braid = braid;
        this.name = name;
        StreamInfo stream = braid.admin().listStreams(name, "", 1).stream()
                .filter(found -> found.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CommandException("There is no object named '" + name + "'. Check the name."));
        if (stream.lanes().size() != 1) {
            throw ordinary();
        }
        long start = braid.admin().findPositions(name, Start.earliest()).get(0).offset();
        long end = braid.admin().findPositions(name, Start.latest()).get(0).offset();
        if (start < end && !read(end - 1, end, this::lookAt)) {
            // A loss anywhere in the log moves the end of every lane, and may have taken nothing of this one.
            read(start, end, this::lookAt);
        }
        if (start > 0) {
            throw new CommandException("Stream '" + name + "' has lost its first " + Words.count(start, "record")
                    + " to a trim or to retention, so it is not a whole object.");
        }
        String fix = "remove it with 'braid stream delete " + name + "', and put it again.";
        if (!stream.isSealed()) {
            throw new CommandException("Stream '" + name + "' is not sealed, so it is not a whole object. If a put"
                    + " of it is running, wait for that. If one was interrupted, " + fix);
        }
        Manifest found = last;
        if (found == null) {
            throw new CommandException("Stream '" + name + "' was sealed before an object's last record was"
                    + " written, so it is half-written. You can " + fix);
        }
        manifest = found;
    }

    /** Hands each part to {@code sink}, and throws at the end unless they match the manifest. */
    void copy(Terminal terminal, Output sink) {
        Tally tally = new Tally();
        try (Progress progress = new Progress(terminal, () -> tally.progress(manifest.length()))) {
            read(0, lastOffset, record -> {
                ByteBuffer part = record.value();
                if (part == null || !PART_KEY.equals(record.key())) {
                    throw damaged("the record at offset " + record.offset() + " is not a part");
                }
                tally.add(part);
                sink.write(part);
            });
            sink.flush();
        }
        Manifest found = tally.finish();
        if (!found.equals(manifest)) {
            throw damaged("it should have %d bytes with SHA-256 %s, but has %d with %s"
                    .formatted(manifest.length(), manifest.sha256(), found.length(), found.sha256()));
        }
    }

    private void lookAt(RecordView record) {
        last = PART_KEY.equals(record.key()) ? null : manifest(record);
        lastOffset = record.offset();
    }

    /** Returns whether it met no gap. What one has taken is for the manifest to tell. */
    private boolean read(long first, long end, RecordHandler handler) {
        boolean gapless = true;
        try (Consumer consumer = braid.consumer()
                .streams(name)
                .from(Start.offset(first))
                .bufferBytes(BUFFER_BYTES)
                .build()) {
            StreamLane lane = consumer.lanes().get(0);
            while (consumer.position(lane) < end) {
                try {
                    consumer.poll(POLL, 1, handler);
                } catch (DataLostException gap) {
                    gapless = false;
                }
            }
        }
        return gapless;
    }

    private Manifest manifest(RecordView record) {
        if (!Manifest.bytes(Manifest.KEY).equals(record.key())) {
            throw ordinary();
        }
        Manifest parsed = Manifest.parse(record.value());
        if (parsed == null) {
            throw new CommandException("The last record of object '" + name
                    + "' is not one that this release can read. A later release may have written it.");
        }
        return parsed;
    }

    private CommandException ordinary() {
        return new CommandException(
                "'" + name + "' is an ordinary stream, not an object. Read it with 'braid consume " + name + "'.");
    }

    private CommandException damaged(String how) {
        return new CommandException("Object '" + name + "' is not what was put: " + how
                + ". Records were lost, or something else wrote to it.");
    }
}
