package io.braid.internal.client.producer;

import io.braid.client.BraidException.Reason;
import io.braid.client.ChunkListener;
import io.braid.client.SendException;
import io.braid.client.StreamWriter;
import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.batch.KeyHash;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One stream as a producer's senders see it. Until it has been looked up, its records are staged here under its lock.
 * From then on they go straight to its lanes. Once it has turned out not to exist, it is retired for good.
 */
final class OutboundStream {
    private final String name;
    private final Accumulator accumulator;
    private final ArrayDeque<StagedRecord> staged = new ArrayDeque<>(1);
    private volatile int maxRecordBytes;
    private volatile Lane @Nullable [] lanes;
    private volatile int streamlets;
    private volatile int keylessStreamlet;
    private volatile boolean retired;

    OutboundStream(String name, Accumulator accumulator) {
        this.name = name;
        this.accumulator = accumulator;
    }

    String name() {
        return name;
    }

    boolean isRetired() {
        return retired;
    }

    /** This producer's lane in each streamlet: none before the lookup, or after retirement. */
    List<Lane> lanes() {
        Lane[] known = lanes;
        return known == null ? List.of() : Arrays.asList(known);
    }

    Appended append(
            int streamlet,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp,
            ChunkListener listener) {
        Lane[] known = lanes;
        if (known == null) {
            return stage(streamlet, key, value, extras, timestamp, listener);
        }
        long bytes = extras.recordBytes(key, value);
        int limit = maxRecordBytes;
        if (bytes > limit || streamlet >= known.length || streamlet < StreamWriter.ANY_STREAMLET) {
            // The name may stand for another stream by now, which nothing else would bring to light.
            accumulator.inbox().doubt(this);
            throw bytes > limit ? tooLarge(bytes, limit) : new IllegalArgumentException(noSuch(streamlet, known));
        }
        return pick(known, streamlet, key).append(key, value, extras, timestamp, listener, LaneBuffer.NOT_STAGED);
    }

    /** Records without a key stay with one streamlet until its chunk closes. */
    void onChunkClosed(int streamlet) {
        int count = streamlets;
        if (count > 1 && keylessStreamlet == streamlet) {
            keylessStreamlet = (streamlet + 1) % count;
        }
    }

    /** Later records go to these lanes, which begin with the known ones. What is buffered stays where it is. */
    void grow(Lane[] more) {
        lanes = more;
        streamlets = more.length;
    }

    void setRecordLimit(int bytes) {
        maxRecordBytes = bytes;
    }

    /** Moves the staged records into the lanes, ahead of any later one. Returns them all, some with a failure. */
    synchronized List<StagedRecord> resolve(Lane[] known, int recordLimit) {
        maxRecordBytes = recordLimit;
        streamlets = known.length;
        keylessStreamlet = accumulator.loop().random().nextInt(known.length);
        for (StagedRecord record : staged) {
            if (record.recordBytes() > recordLimit) {
                record.refuse(tooLarge(record.recordBytes(), recordLimit));
            } else if (record.streamlet() >= known.length) {
                record.refuse(new SendException(Reason.INVALID_REQUEST, noSuch(record.streamlet(), known), false));
            } else {
                while (record.appendTo(pick(known, record.streamlet(), record.key())) != Appended.TAKEN) {
                    // A chunk was full.
                }
            }
        }
        lanes = known;
        return unstage(record -> true);
    }

    /** Takes no more records, and returns those that are staged. Its lanes are the caller's to retire. */
    synchronized List<StagedRecord> retire() {
        accumulator.forget(this);
        retired = true;
        lanes = null;
        return unstage(record -> true);
    }

    /** Retires a stream that has no lanes, unless records are staged. Returns whether it did. */
    synchronized boolean retireIfEmpty() {
        if (staged.isEmpty()) {
            retire();
        }
        return retired;
    }

    /** Takes the records that were staged no later than that. */
    List<StagedRecord> unstageUpTo(long nanos) {
        return unstage(record -> record.stagedNanos() - nanos <= 0);
    }

    /** Takes the oldest staged records, for as long as they match. */
    synchronized List<StagedRecord> unstage(Predicate<StagedRecord> matches) {
        List<StagedRecord> taken = new ArrayList<>();
        while (!staged.isEmpty() && matches.test(staged.peek())) {
            taken.add(staged.poll());
        }
        return taken;
    }

    synchronized @Nullable StagedRecord lastStaged() {
        return staged.peekLast();
    }

    private synchronized Appended stage(
            int streamlet,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp,
            ChunkListener listener) {
        if (retired || lanes != null) {
            return Appended.AGAIN;
        }
        // Under this lock, so that a closing producer either refuses the record or finds it.
        accumulator.checkOpen();
        if (streamlet != StreamWriter.ANY_STREAMLET) {
            Arguments.notNegative("A streamlet", streamlet);
        }
        long bytes = extras.recordBytes(key, value);
        if (bytes > Limits.MAX_RECORD_BYTES) {
            throw tooLarge(bytes, "any stream", Limits.MAX_RECORD_BYTES, "Split it.");
        }
        if (!accumulator.pool().reserve(StagedRecord.heapBytes(bytes))) {
            return Appended.NO_ROOM;
        }
        if (staged.isEmpty()) {
            accumulator.inbox().announce(this);
        }
        staged.add(new StagedRecord(
                streamlet,
                key,
                value,
                extras,
                timestamp,
                listener,
                accumulator.loop().nanoTime()));
        return Appended.TAKEN;
    }

    private LaneBuffer pick(Lane[] known, int streamlet, @Nullable ByteBuffer key) {
        if (streamlet != StreamWriter.ANY_STREAMLET) {
            return known[streamlet].buffer();
        }
        // The keyless streamlet may be one that was added after the caller took its lanes.
        return known[
                key == null || known.length == 1
                        ? Math.min(keylessStreamlet, known.length - 1)
                        : KeyHash.streamlet(key, known.length)]
                .buffer();
    }

    private String noSuch(int streamlet, Lane[] known) {
        return "The stream '" + name + "' has streamlets 0 to " + (known.length - 1) + ", not " + streamlet + ".";
    }

    private SendException tooLarge(long bytes, int limit) {
        return tooLarge(bytes, "the stream '" + name + "'", limit, "Split it, or use a stream with a higher limit.");
    }

    private static SendException tooLarge(long bytes, String where, int limit, String fix) {
        return new SendException(
                Reason.RECORD_TOO_LARGE,
                "A record of " + bytes + " bytes is over the limit of " + Units.formatBytes(limit) + " for " + where
                        + ". " + fix,
                false);
    }
}
