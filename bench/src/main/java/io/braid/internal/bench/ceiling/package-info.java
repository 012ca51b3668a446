/** The most that this machine can ingest with three copies: a relay that does nothing else. */
@NullMarked
package io.braid.internal.bench.ceiling;

import org.jspecify.annotations.NullMarked;
