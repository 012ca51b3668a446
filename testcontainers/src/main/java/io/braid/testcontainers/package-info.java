/** A Braid node in a container, for tests that use Testcontainers. */
@NullMarked
package io.braid.testcontainers;

import org.jspecify.annotations.NullMarked;
