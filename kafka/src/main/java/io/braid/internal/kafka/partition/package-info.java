/** What clients ask a partition's leader, beside producing and fetching. */
@NullMarked
package io.braid.internal.kafka.partition;

import org.jspecify.annotations.NullMarked;
