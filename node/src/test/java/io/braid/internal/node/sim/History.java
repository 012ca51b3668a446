package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Position;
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

    private final boolean lossAllowed;
    private final Map<Position, Sent> byPosition = new HashMap<>();
    private final Map<Sent, Position> byRecord = new HashMap<>();
    private final Set<Sent> neverStored = new HashSet<>();

    /** Where loss is allowed, a record whose acknowledgement was lost with it may be stored again. */
    History(boolean lossAllowed) {
        this.lossAllowed = lossAllowed;
    }

    boolean isLossAllowed() {
        return lossAllowed;
    }

    /** A producer was told this position, or a consumer saw the record there. */
    void observe(Sent record, Position position) {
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
