/** Metadata, and the requests that create, alter and delete topics. */
@NullMarked
package io.braid.internal.kafka.admin;

import org.jspecify.annotations.NullMarked;
