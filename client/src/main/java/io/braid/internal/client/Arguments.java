package io.braid.internal.client;

import static java.util.Objects.requireNonNull;

import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Checks of what users pass in. Each throws an {@link IllegalArgumentException} that names the allowed values. */
public final class Arguments {
    private static final Duration LONGEST_WAIT = Duration.ofDays(365);

    private Arguments() {}

    public static String streamName(String name) {
        faultless(Limits.nameFault(requireNonNull(name, "stream")));
        return name;
    }

    /** A copy of positions that are each of another lane. */
    public static List<Position> positions(Collection<Position> positions) {
        List<Position> copy = List.copyOf(positions);
        Set<StreamLane> lanes = new HashSet<>();
        for (Position position : copy) {
            streamName(position.stream());
            if (!lanes.add(position.streamLane())) {
                throw new IllegalArgumentException("The lane " + position.streamLane() + " is named twice.");
            }
        }
        return copy;
    }

    /** {@code fault} is the outcome of a check that the servers make too. */
    public static void faultless(@Nullable String fault) {
        if (fault != null) {
            throw new IllegalArgumentException(fault);
        }
    }

    public static long notNegative(String what, long value) {
        if (value < 0) {
            throw new IllegalArgumentException(what + " cannot be negative, but is " + value + ".");
        }
        return value;
    }

    public static void inRange(String what, long value, long lowest, long highest) {
        if (value < lowest || value > highest) {
            throw outOfRange(what, value, lowest, highest);
        }
    }

    public static void bytesInRange(String what, long bytes, long lowest, long highest) {
        if (bytes < lowest || bytes > highest) {
            throw outOfRange(what, bytes + " B", Units.formatBytes(lowest), Units.formatBytes(highest));
        }
    }

    public static long bufferBytes(long bytes) {
        bytesInRange("The buffer size", bytes, 1 << 10, 1L << 40);
        return bytes;
    }

    public static Duration timeInRange(String what, Duration time, Duration shortest, Duration longest) {
        if (time.compareTo(shortest) < 0 || time.compareTo(longest) > 0) {
            throw outOfRange(what, format(time), format(shortest), format(longest));
        }
        return time;
    }

    public static Duration timeout(Duration time) {
        return timeInRange("A time-out", time, Duration.ofMillis(1), LONGEST_WAIT);
    }

    /** A time to wait, in nanoseconds. One too long to count, such as {@code ChronoUnit.FOREVER}, is cut to a year. */
    public static long waitNanos(String what, Duration time) {
        return timeInRange(what, time.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : time, Duration.ZERO, LONGEST_WAIT)
                .toNanos();
    }

    public static String format(Duration time) {
        if (time.toNanosPart() != 0) {
            return TimeUnit.MILLISECONDS.convert(time) + " ms";
        }
        return time.toDays() > 0 && time.truncatedTo(ChronoUnit.DAYS).equals(time)
                ? time.toDays() + " d"
                : time.toSeconds() + " s";
    }

    private static IllegalArgumentException outOfRange(String what, Object value, Object lowest, Object highest) {
        return new IllegalArgumentException(
                what + " must be from " + lowest + " to " + highest + ", not " + value + ".");
    }
}
