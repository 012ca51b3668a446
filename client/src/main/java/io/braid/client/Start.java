package io.braid.client;

import io.braid.internal.client.Arguments;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where to begin reading a lane. */
public final class Start {
    /** Which factory method made a start. Later releases may add kinds. */
    public enum Kind {
        EARLIEST,
        LATEST,
        OFFSET,
        LAST,
        TIME
    }

    private final Kind kind;
    private final long value;

    private Start(Kind kind, long value) {
        this.kind = kind;
        this.value = value;
    }

    /** At the oldest record that is kept. */
    public static Start earliest() {
        return new Start(Kind.EARLIEST, 0);
    }

    /** After the newest record. */
    public static Start latest() {
        return new Start(Kind.LATEST, 0);
    }

    /** At {@code offset}. Each lane counts its own offsets, so this can be applied to one lane only. */
    public static Start offset(long offset) {
        return new Start(Kind.OFFSET, Arguments.notNegative("An offset", offset));
    }

    /** At {@code records} offsets before the end of each lane, or at its oldest if it has fewer since any loss. */
    public static Start last(long records) {
        return new Start(Kind.LAST, Arguments.notNegative("A number of records", records));
    }

    /** At the first record whose timestamp is {@code time} or later, or after the newest when there is none. */
    public static Start time(Instant time) {
        return new Start(Kind.TIME, time.isBefore(Instant.EPOCH) ? 0 : time.toEpochMilli());
    }

    public Kind kind() {
        return kind;
    }

    /** The offset, the number of records or the epoch milliseconds; 0 for the other kinds. */
    public long value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Start start && kind == start.kind && value == start.value;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, value);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case EARLIEST -> "earliest";
            case LATEST -> "latest";
            case OFFSET -> "offset " + value;
            case LAST -> "last " + value;
            case TIME -> Instant.ofEpochMilli(value).toString();
        };
    }
}
