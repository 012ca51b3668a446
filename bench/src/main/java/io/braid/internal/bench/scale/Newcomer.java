package io.braid.internal.bench.scale;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.internal.bench.fault.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;

/** A good client that has not been there before. */
final class Newcomer {
    static final String STREAM = "newcomers";

    /** Too many for the node to take the frame without a share of its memory. */
    private static final int VALUE_BYTES = 50_000;

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Newcomer() {}

    /** Connects, writes a record, reads it back, and reads the first of an old stream. Returns the seconds taken. */
    static double visit(String servers, String oldStream) throws IOException {
        byte[] value = new byte[VALUE_BYTES];
        new SplittableRandom().nextBytes(value);
        long startNanos = System.nanoTime();
        try (Braid braid = Braid.connect(servers, PATIENCE);
                Producer producer = braid.producer().deliveryTimeout(PATIENCE).build()) {
            Position position = producer.send(STREAM, OutgoingRecord.of(value)).join();
            if (!Arrays.equals(read(braid, position.streamLane(), position.offset()), value)) {
                throw new IOException("A new client got another record back than it wrote.");
            }
            read(braid, new StreamLane(oldStream, 0, 0), 0);
            return Waiting.secondsSince(startNanos);
        } catch (CompletionException e) {
            throw new IOException("A new client's record failed: " + e.getMessage(), e);
        }
    }

    private static byte[] read(Braid braid, StreamLane lane, long offset) throws IOException {
        try (Consumer consumer =
                braid.consumer().lanes(List.of(lane)).from(Start.offset(offset)).build()) {
            List<StreamRecord> records = consumer.poll(PATIENCE);
            if (records.isEmpty()) {
                throw new IOException("A new client could not read " + lane + " in a minute.");
            }
            return requireNonNull(records.get(0).value());
        }
    }
}
