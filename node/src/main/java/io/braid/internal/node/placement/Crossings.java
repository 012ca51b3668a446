package io.braid.internal.node.placement;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;

/** The bytes of clients' chunks, by the core that has their connection and the core that owns their log. */
public final class Crossings {
    private final List<AtomicLongArray> rows;

    public Crossings(int cores, MeterRegistry meters) {
        rows = Stream.generate(() -> new AtomicLongArray(cores)).limit(cores).toList();
        for (int i = 0; i < cores; i++) {
            int core = i;
            FunctionCounter.builder("braid.placement.core.bytes", this, all -> all.ownedBytes(core))
                    .description("Bytes of chunks that clients have sent to or fetched from a core's logs, by `core`")
                    .tag("core", Integer.toString(core))
                    .register(meters);
        }
        FunctionCounter.builder("braid.placement.crossed.bytes", this, Crossings::crossedBytes)
                .description("Those of the bytes whose connection was on another core")
                .register(meters);
    }

    int cores() {
        return rows.size();
    }

    /** Called on core {@code from} only. */
    void add(int from, int owner, int bytes) {
        AtomicLongArray row = rows.get(from);
        row.lazySet(owner, row.getPlain(owner) + bytes);
    }

    long bytes(int from, int owner) {
        return rows.get(from).get(owner);
    }

    private long ownedBytes(int core) {
        return rows.stream().mapToLong(row -> row.get(core)).sum();
    }

    private long crossedBytes() {
        long sum = 0;
        for (int from = 0; from < cores(); from++) {
            for (int owner = 0; owner < cores(); owner++) {
                sum += from == owner ? 0 : bytes(from, owner);
            }
        }
        return sum;
    }
}
