/** The demo command: a round trip through a temporary cluster. */
@NullMarked
package io.braid.internal.cli.demo;

import org.jspecify.annotations.NullMarked;
