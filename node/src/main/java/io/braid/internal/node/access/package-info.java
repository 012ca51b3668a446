/** A node's users, their logins, and the permissions that each native request needs. */
@NullMarked
package io.braid.internal.node.access;

import org.jspecify.annotations.NullMarked;
