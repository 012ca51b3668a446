package io.braid.internal.bench.scale;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Producer;
import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.client.Start;
import io.braid.client.StreamWriter;
import io.braid.internal.cli.records.Receipts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Writes numbered records to one-lane streams, and checks them when they are read. A record's value starts with its
 * stream's number and its offset, and its timestamp follows from its offset. For one thread.
 */
final class Feed implements AutoCloseable {
    private static final int STAMP_BYTES = Integer.BYTES + Long.BYTES;
    private static final long FIRST_MILLIS = 1_000_000_000_000L;
    private static final int STREAMS_PER_CONSUMER = 100_000;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Braid braid;
    private final Producer producer;
    private final String prefix;
    private final Receipts receipts = new Receipts();
    private final StreamWriter[] writers;
    private final long[] written;
    private final ByteBuffer value;

    /** The streams are those of {@link Rig#names}, and {@code valueBytes} is 12 or more. */
    Feed(Braid braid, String prefix, int streams, int valueBytes) {
        this.braid = braid;
        this.prefix = prefix;
        producer = braid.producer().build();
        writers = new StreamWriter[streams];
        Arrays.setAll(writers, stream -> producer.writer(prefix + stream, receipts));
        written = new long[streams];
        value = ByteBuffer.allocate(Math.max(STAMP_BYTES, valueBytes));
        new SplittableRandom(valueBytes).nextBytes(value.array());
    }

    static Instant timeOf(long offset) {
        return Instant.ofEpochMilli(FIRST_MILLIS + offset);
    }

    void append(int stream, int records) {
        receipts.throwIfFailed();
        for (int i = 0; i < records; i++) {
            long offset = written[stream]++;
            writers[stream].append(
                    0, null, value.putInt(0, stream).putLong(Integer.BYTES, offset), FIRST_MILLIS + offset);
        }
    }

    void flush() {
        producer.flush();
    }

    long written(int stream) {
        return written[stream];
    }

    long writtenBytes() {
        return Arrays.stream(written).sum() * value.capacity();
    }

    /** Reads every stream from offset 0, and throws unless each has all that was written, in order. */
    void readAll() {
        long[] read = new long[written.length];
        for (int first = 0; first < written.length; first += STREAMS_PER_CONSUMER) {
            int end = Math.min(written.length, first + STREAMS_PER_CONSUMER);
            List<String> names =
                    IntStream.range(first, end).mapToObj(i -> prefix + i).toList();
            try (Consumer consumer = braid.consumer().streams(names).build()) {
                for (long left = Arrays.stream(written, first, end).sum(); left > 0; ) {
                    left -= poll(consumer, left, record -> {
                        int stream = Integer.parseInt(
                                record.stream(),
                                prefix.length(),
                                record.stream().length(),
                                10);
                        check(record, stream, read[stream]++);
                    });
                }
            }
        }
    }

    /** The milliseconds that a new consumer takes to get the record at {@code offset}, which {@code start} names. */
    double timeSeek(int stream, Start start, long offset) {
        long startNanos = System.nanoTime();
        try (Consumer consumer = braid.consumer()
                .streams(prefix + stream)
                .from(start)
                .bufferBytes(1 << 20)
                .build()) {
            poll(consumer, 1, record -> check(record, stream, offset));
            return (System.nanoTime() - startNanos) / 1e6;
        }
    }

    @Override
    public void close() {
        producer.close(PATIENCE);
    }

    private static int poll(Consumer consumer, long left, RecordHandler handler) {
        int records = consumer.poll(PATIENCE, (int) Math.min(left, Integer.MAX_VALUE), handler);
        if (records == 0) {
            throw failure("%d records did not come within %d s.".formatted(left, PATIENCE.toSeconds()));
        }
        return records;
    }

    private void check(RecordView record, int stream, long offset) {
        ByteBuffer found = record.value();
        if (record.offset() != offset
                || found == null
                || found.remaining() != value.capacity()
                || found.getInt(found.position()) != stream
                || found.getLong(found.position() + Integer.BYTES) != offset) {
            throw failure("Offset %d of %s is not record %d, which was due."
                    .formatted(record.offset(), record.stream(), offset));
        }
    }

    private static UncheckedIOException failure(String sentence) {
        return new UncheckedIOException(sentence, new IOException(sentence));
    }
}
