/** TLS from PEM files, for Netty's channels and for blocking sockets. */
@NullMarked
package io.braid.internal.protocol.tls;

import org.jspecify.annotations.NullMarked;
