package io.braid.internal.broker.core;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** A broker's counters. They are lock-free, and are bumped per request or write, never per record. */
public record BrokerMeters(
        Counter chunks,
        Counter bytes,
        Counter duplicates,
        Counter replicationWrites,
        Counter replicaReads,
        Counter replayedBytes,
        Counter rewrittenBytes) {
    public static BrokerMeters in(MeterRegistry registry) {
        return new BrokerMeters(
                registry.counter("braid.broker.chunks"),
                registry.counter("braid.broker.appended.bytes"),
                registry.counter("braid.broker.duplicate.chunks"),
                registry.counter("braid.broker.replication.writes"),
                registry.counter("braid.broker.replica.reads"),
                registry.counter("braid.broker.replayed.bytes"),
                registry.counter("braid.broker.rewritten.bytes"));
    }
}
