/** What admin, producers and consumers share: the I/O thread, connections, routes and retries. */
@NullMarked
package io.braid.internal.client.cluster;

import org.jspecify.annotations.NullMarked;
