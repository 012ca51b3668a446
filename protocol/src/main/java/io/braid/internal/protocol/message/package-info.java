/** Every request and response, and the permanent tables of their codes and of error codes. */
@NullMarked
package io.braid.internal.protocol.message;

import org.jspecify.annotations.NullMarked;
