package io.braid.internal.client;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;

/** Checks of what users pass in. Each throws an {@link IllegalArgumentException} that names the allowed values. */
public final class Arguments {
    private Arguments() {}

    public static String streamName(String name) {
        String fault = Limits.nameFault(requireNonNull(name, "stream"));
        if (fault != null) {
            throw new IllegalArgumentException(fault);
        }
        return name;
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

    private static IllegalArgumentException outOfRange(String what, Object value, Object lowest, Object highest) {
        return new IllegalArgumentException(what + " must be from " + lowest + " to " + highest + ", not " + value + ".");
    }
}
