/** The client's entry point, and the checking of users' arguments. */
@NullMarked
package io.braid.internal.client;

import org.jspecify.annotations.NullMarked;
