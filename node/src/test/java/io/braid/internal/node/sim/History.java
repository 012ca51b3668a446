package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.internal.protocol.sim.Simulator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** All that producers were told and consumers were shown. It fails at the first thing that breaks a guarantee. */
final class History {
    /** A record, named by its producer and its place in what that producer sent. */
    record Sent(int producer, int number) {
        static Sent parse(byte[] value) {
            ByteBuffer fields = ByteBuffer.wrap(value);
            Sent sent = new Sent(fields.getInt(), fields.getInt());
            if (!Arrays.equals(value, sent.value())) {
                throw new AssertionError("The value of " + sent + " has changed");
            }
            return sent;
        }

        /** Mostly small, and now and then larger than a virtual segment. */
        byte[] value() {
            byte[] value = new byte[8 + (number % 97 == 96 ? 6000 : number * 31 % 200)];
            Arrays.fill(value, (byte) number);
            return ByteBuffer.wrap(value).putInt(producer).putInt(number).array();
        }
    }

    /** A stream that no consumer reads, and that may be deleted. */
    static final String DOOMED = "doomed";

    private final Simulator simulator;
    private final boolean lossAllowed;
    private final Map<Sent, Long> sentMillis = new HashMap<>();
    private final Map<StreamLane, Long> ends = new HashMap<>();
    private final Map<StreamLane, Long> trims = new HashMap<>();
    private final Map<String, Long> shortestRetentionMillis = new HashMap<>();
    private final Set<String> ended = new HashSet<>();
    private final Map<Position, Sent> byPosition = new HashMap<>();
    private final Map<Sent, Position> byRecord = new HashMap<>();
    private final Set<Sent> neverStored = new HashSet<>();

    /** Where loss is allowed, a record whose acknowledgement was lost with it may be stored again. */
    History(Simulator simulator, boolean lossAllowed) {
        this.simulator = simulator;
        this.lossAllowed = lossAllowed;
    }

    boolean isLossAllowed() {
        return lossAllowed;
    }

    void onSending(Sent record) {
        sentMillis.put(record, simulator.currentTimeMillis());
    }

    void onTrimming(StreamLane lane, long offset) {
        trims.merge(lane, offset, Math::max);
    }

    /** 0 lets any record go, and a negative time none. */
    void onRetaining(String stream, long millis) {
        if (millis >= 0) {
            shortestRetentionMillis.merge(stream, millis, Math::min);
        }
    }

    /** The stream may be sealed or deleted from now on. */
    void onEnding(String stream) {
        ended.add(stream);
    }

    boolean mayHaveEnded(String stream) {
        return ended.contains(stream);
    }

    /** The offset after the last record that anyone knows of. */
    long end(StreamLane lane) {
        return ends.getOrDefault(lane, 0L);
    }

    /** A reader was told that the lane starts here, so nothing before may be due to it. */
    void observeStart(Position start) {
        long trimmed = trims.getOrDefault(start.streamLane(), 0L);
        Long retention = shortestRetentionMillis.get(start.stream());
        if (start.offset() <= trimmed || lossAllowed) {
            return;
        }
        assertThat(retention).as("the retention that let %s start there", start).isNotNull();
        Sent last = byPosition.get(start.streamLane().at(start.offset() - 1));
        if (last != null) {
            assertThat(simulator.currentTimeMillis() - sentMillis.get(last))
                    .as("the age of the record before %s", start)
                    .isGreaterThanOrEqualTo(retention);
        }
    }

    /** A producer was told this position, or a consumer saw the record there. */
    void observe(Sent record, Position position) {
        ends.merge(position.streamLane(), position.offset() + 1, Math::max);
        Sent other = byPosition.putIfAbsent(position, record);
        if (other != null && !other.equals(record)) {
            throw new AssertionError(position + " names both " + other + " and " + record);
        }
        Position elsewhere = byRecord.putIfAbsent(record, position);
        if (elsewhere != null && !elsewhere.equals(position) && !lossAllowed) {
            throw new AssertionError(record + " is at both " + elsewhere + " and " + position);
        }
        if (neverStored.contains(record)) {
            throw new AssertionError(
                    record + " is at " + position + ", but its producer was told that it is not stored");
        }
    }

    void refused(Sent record) {
        assertThat(byRecord.get(record))
                .as("the position of %s, which was refused", record)
                .isNull();
        neverStored.add(record);
    }

    Set<Position> positions() {
        return byPosition.keySet();
    }

    int fingerprint() {
        return byPosition.hashCode();
    }
}
