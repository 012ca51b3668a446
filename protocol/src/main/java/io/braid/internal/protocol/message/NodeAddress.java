package io.braid.internal.protocol.message;

import io.braid.internal.protocol.runtime.Address;

/** Where a node is reached. */
public record NodeAddress(int nodeId, Address address) {}
