package io.braid.internal.coordinator;

/** One run of a node's process. */
record Run(int nodeId, long incarnation) {}
