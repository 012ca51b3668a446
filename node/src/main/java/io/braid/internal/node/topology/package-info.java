/** What Linux says about the CPUs that this process may use. */
@NullMarked
package io.braid.internal.node.topology;

import org.jspecify.annotations.NullMarked;
