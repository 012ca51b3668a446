/** What the parts of the client share: the I/O loop, connections, lookups and the checking of arguments. */
@NullMarked
package io.braid.internal.client;

import org.jspecify.annotations.NullMarked;
