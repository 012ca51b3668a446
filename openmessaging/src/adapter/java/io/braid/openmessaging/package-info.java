/** The class that the OpenMessaging Benchmark framework loads. Only the profile {@code openmessaging} compiles it. */
@NullMarked
package io.braid.openmessaging;

import org.jspecify.annotations.NullMarked;
