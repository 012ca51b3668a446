package io.braid.internal.protocol.message;

/** One of a node's counters or gauges. */
public record Metric(String name, long value) {}
