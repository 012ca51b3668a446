package io.braid.internal.protocol;

import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The limits that clients and servers both enforce. */
public final class Limits {
    public static final int MAX_NAME_LENGTH = 249;
    public static final int MAX_REPLICAS = 5;
    public static final int MAX_LANES_PER_STREAM = 16_384;
    public static final int MAX_NAMES_PER_REQUEST = 10_000;
    public static final int MAX_LANES_PER_REQUEST = 200_000;
    public static final int MAX_CHUNKS_PER_REQUEST = 65_536;

    /** In all lists of a native client's request together. Arrays of numbers do not count. */
    public static final int MAX_ITEMS_PER_REQUEST = 262_144;

    /** Of a native client's request without its payload. */
    public static final int MAX_MESSAGE_BYTES = 16 << 20;

    /** Of a frame from a caller that has not been let in yet. */
    public static final int MAX_GREETING_BYTES = 4 << 10;

    /** A record's size is the sum of its keys, its value, and its headers' names and values. */
    public static final int DEFAULT_MAX_RECORD_BYTES = 8 << 20;

    public static final int MAX_RECORD_BYTES = 32 << 20;

    public static final long MAX_RETENTION_MILLIS = Duration.ofDays(36_500).toMillis();
    public static final long MAX_RETENTION_BYTES = 1L << 60;

    /** A frame holds the largest entry with room to spare for its message. */
    public static final int MAX_FRAME_BYTES = 36 << 20;

    /**
     * How many bytes of chunks are gathered for one frame. With its header that stays within 1 MiB, the largest buffer
     * that Netty pools. A larger one is mapped and zeroed anew each time.
     */
    public static final int GATHERED_BYTES = 960 << 10;

    /** The most that a read may ask for. It gets more only when its first entry alone is larger. */
    public static final int MAX_READ_BYTES = 16 << 20;

    /** How many chunks one producer may have sent to one lane without an answer. */
    public static final int MAX_UNACKNOWLEDGED_CHUNKS_PER_LANE = 256;

    /** How long a broker remembers an idle producer. A retry is stored once within this time. */
    public static final Duration PRODUCER_EXPIRY = Duration.ofHours(1);

    public static final Duration MAX_DELIVERY_TIMEOUT = Duration.ofMinutes(30);
    public static final int MAX_FETCH_WAIT_MILLIS = 10_000;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]+");

    private Limits() {}

    /** Says why {@code name} cannot name a stream, or returns null when it can. */
    public static @Nullable String nameFault(String name) {
        if (name.length() > MAX_NAME_LENGTH) {
            return "A stream name may have " + MAX_NAME_LENGTH + " characters, but this one has " + name.length() + ".";
        }
        if (!NAME.matcher(name).matches() || name.equals(".") || name.equals("..")) {
            return "'" + name.replaceAll("\\p{Cc}", "?") + "' is not a valid stream name. Use ASCII letters, digits,"
                    + " '.', '_' and '-', and not '.' or '..' alone.";
        }
        return null;
    }
}
