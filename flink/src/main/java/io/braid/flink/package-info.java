/** Braid's connector for Apache Flink: a source and a sink for DataStream jobs. */
@NullMarked
package io.braid.flink;

import org.jspecify.annotations.NullMarked;
