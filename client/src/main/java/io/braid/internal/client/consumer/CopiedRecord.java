package io.braid.internal.client.consumer;

import io.braid.client.Header;
import io.braid.client.Position;
import io.braid.client.StreamRecord;
import io.braid.internal.protocol.batch.RecordHeader;
import io.braid.internal.protocol.batch.ReservedHeaders;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record that owns its bytes.
 *
 * @param stored the headers as stored, with those that carry further keys and the version
 */
record CopiedRecord(
        Position position, long timestamp, byte @Nullable [] key, byte @Nullable [] value, List<RecordHeader> stored)
        implements StreamRecord {
    @Override
    public List<byte[]> keys() {
        return Stream.concat(Stream.ofNullable(key), ReservedHeaders.extraKeysOf(stored).stream())
                .toList();
    }

    @Override
    public List<Header> headers() {
        return ReservedHeaders.userHeadersOf(stored).stream()
                .map(header -> Header.of(header.name(), header.value()))
                .toList();
    }

    @Override
    public OptionalLong version() {
        return ReservedHeaders.versionOf(stored);
    }

    @Override
    public String toString() {
        return position + (value == null ? " (no value)" : " (" + value.length + " bytes)");
    }
}
