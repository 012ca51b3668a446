/** The SQL connector: it turns a table's options into a source or a sink, and records into rows and back. */
@NullMarked
package io.braid.internal.flink.table;

import org.jspecify.annotations.NullMarked;
