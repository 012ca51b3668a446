/** Loops and sockets on Netty: epoll where it is available, and NIO elsewhere. */
@NullMarked
package io.braid.internal.protocol.netty;

import org.jspecify.annotations.NullMarked;
