package io.braid.client;

import io.braid.internal.client.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A record to send. Immutable, but its arrays are not copied until it is sent. */
public final class OutgoingRecord {
    private final byte @Nullable [] value;
    private final List<byte[]> keys;
    private final List<Header> headers;
    private final OptionalLong timestamp;
    private final OptionalLong version;
    private final OptionalInt streamlet;

    private OutgoingRecord(
            byte @Nullable [] value,
            List<byte[]> keys,
            List<Header> headers,
            OptionalLong timestamp,
            OptionalLong version,
            OptionalInt streamlet) {
        this.value = value;
        this.keys = keys;
        this.headers = headers;
        this.timestamp = timestamp;
        this.version = version;
        this.streamlet = streamlet;
    }

    /** A record with only a value. A null value is kept apart from an empty one. */
    public static OutgoingRecord of(byte @Nullable [] value) {
        return new OutgoingRecord(
                value, List.of(), List.of(), OptionalLong.empty(), OptionalLong.empty(), OptionalInt.empty());
    }

    /** Replaces the keys with this one. */
    public OutgoingRecord withKey(byte[] key) {
        return withKeys(List.of(key));
    }

    /** Replaces the keys. The first picks the streamlet. */
    public OutgoingRecord withKeys(List<byte[]> newKeys) {
        return new OutgoingRecord(value, List.copyOf(newKeys), headers, timestamp, version, streamlet);
    }

    /** Adds a header after those that the record has. */
    public OutgoingRecord withHeader(String name, byte @Nullable [] headerValue) {
        List<Header> all = new ArrayList<>(headers);
        all.add(Header.of(name, headerValue));
        return withHeaders(all);
    }

    /** Replaces the headers. */
    public OutgoingRecord withHeaders(List<Header> newHeaders) {
        return new OutgoingRecord(value, keys, List.copyOf(newHeaders), timestamp, version, streamlet);
    }

    /** Without a timestamp, a record gets the time at which it is sent. */
    public OutgoingRecord withTimestamp(long epochMillis) {
        Arguments.notNegative("A timestamp", epochMillis);
        return new OutgoingRecord(value, keys, headers, OptionalLong.of(epochMillis), version, streamlet);
    }

    /** A number that is stored with the record, and that Braid does not interpret. */
    public OutgoingRecord withVersion(long newVersion) {
        return new OutgoingRecord(value, keys, headers, timestamp, OptionalLong.of(newVersion), streamlet);
    }

    /** Sends the record to this streamlet, whatever its keys. */
    public OutgoingRecord withStreamlet(int index) {
        Arguments.notNegative("A streamlet", index);
        return new OutgoingRecord(value, keys, headers, timestamp, version, OptionalInt.of(index));
    }

    public byte @Nullable [] value() {
        return value;
    }

    public List<byte[]> keys() {
        return keys;
    }

    public List<Header> headers() {
        return headers;
    }

    public OptionalLong timestamp() {
        return timestamp;
    }

    public OptionalLong version() {
        return version;
    }

    public OptionalInt streamlet() {
        return streamlet;
    }
}
