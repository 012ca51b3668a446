package io.braid.internal.cli.demo;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Producer;
import io.braid.client.RecordHandler;
import io.braid.client.StreamConfig;
import io.braid.client.StreamWriter;
import io.braid.internal.cli.format.LineReader;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.records.Receipts;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deals lines out to many streams, reads them back, and compares each stream with what it was given. */
final class RoundTrip {
    private static final int STREAMS = 1_000;
    private static final Duration MAX_SILENCE = Duration.ofSeconds(30);

    /** Each stream gets only a thousandth of the lines, and needs this long to gather a chunk of some size. */
    private static final Duration LINGER = Duration.ofMillis(50);

    private final Braid braid;
    private final Output out;
    private final List<String> names =
            IntStream.range(0, STREAMS).mapToObj(index -> "demo-" + index).toList();
    private final List<Fingerprint> written =
            Stream.generate(Fingerprint::new).limit(STREAMS).toList();
    private final Map<String, Fingerprint> read = new HashMap<>();

    RoundTrip(Braid braid, Output out) {
        this.braid = braid;
        this.out = out;
        names.forEach(name -> read.put(name, new Fingerprint()));
    }

    /** A line over the record limit goes in pieces, so that any file will do. */
    void run(InputStream in) throws IOException {
        StreamConfig config = braid.admin()
                .createStreams(names, StreamConfig.defaults())
                .get(0)
                .config();
        out.println("Created " + Words.count(STREAMS, "stream") + " with " + Words.count(config.replicas(), "replica")
                + " each.");

        long startNanos = System.nanoTime();
        long records = write(new LineReader(in, config.maxRecordBytes()));
        report("Wrote", written, startNanos);

        startNanos = System.nanoTime();
        read(records);
        report("Read", read.values(), startNanos);

        for (int index = 0; index < STREAMS; index++) {
            if (!written.get(index).matches(readFrom(names.get(index)))) {
                throw new CommandException(
                        "Stream " + names.get(index) + " did not return what was written. This is a fault in Braid.");
            }
        }
        out.println("Verified: every stream returned its records unchanged and in order.");
    }

    private long write(LineReader lines) throws IOException {
        Receipts receipts = new Receipts();
        long records = 0;
        try (Producer producer = braid.producer().linger(LINGER).build()) {
            List<StreamWriter> writers =
                    names.stream().map(name -> producer.writer(name, receipts)).toList();
            for (ByteBuffer line = lines.next(); line != null; line = lines.next()) {
                receipts.throwIfFailed();
                int index = (int) (records++ % STREAMS);
                written.get(index).add(line);
                writers.get(index).append(null, line);
            }
        }
        return records;
    }

    private void read(long records) {
        RecordHandler handler = record -> readFrom(record.stream()).add(requireNonNull(record.value()));
        try (Consumer consumer = braid.consumer().streams(names).build()) {
            for (long missing = records; missing > 0; ) {
                int count = consumer.poll(MAX_SILENCE, handler);
                if (count == 0) {
                    throw new CommandException(
                            Words.count(missing, "record") + " did not come back. This is a fault in Braid.");
                }
                missing -= count;
            }
        }
    }

    private Fingerprint readFrom(String stream) {
        return requireNonNull(read.get(stream));
    }

    private void report(String verb, Collection<Fingerprint> streams, long startNanos) {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        long records = streams.stream().mapToLong(Fingerprint::records).sum();
        long bytes = streams.stream().mapToLong(Fingerprint::bytes).sum();
        out.println(String.format(
                Locale.ROOT,
                "%s %s (%s) in %.1f s: %,.0f records/s, %s/s.",
                verb,
                Words.count(records, "record"),
                Units.formatBytes(bytes),
                seconds,
                records / seconds,
                Units.formatBytes((long) (bytes / seconds))));
    }
}
