package io.braid.internal.node;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;

/** A loop, and the network that belongs to it. */
public record Station(Loop loop, Network network) {}
