/** The secure command: certificates and secrets for a cluster with TLS and users. */
@NullMarked
package io.braid.internal.cli.secure;

import org.jspecify.annotations.NullMarked;
