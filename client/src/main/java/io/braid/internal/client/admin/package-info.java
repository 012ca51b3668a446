/** Creating, deleting and describing streams, and the cluster's status. */
@NullMarked
package io.braid.internal.client.admin;

import org.jspecify.annotations.NullMarked;
