/** Requests and replies over sockets: framing, the two ends of a connection, and finding the coordinator. */
@NullMarked
package io.braid.internal.protocol.rpc;

import org.jspecify.annotations.NullMarked;
