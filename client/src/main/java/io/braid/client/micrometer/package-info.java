/** Reports a client's work to Micrometer, which only the users of this package need on their class path. */
@NullMarked
package io.braid.client.micrometer;

import org.jspecify.annotations.NullMarked;
