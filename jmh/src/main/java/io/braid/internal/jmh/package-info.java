/** Microbenchmarks of the data path, on the product's own classes. See docs/microbenchmarks.md. */
@NullMarked
package io.braid.internal.jmh;

import org.jspecify.annotations.NullMarked;
