/** Small SVG charts that need no script, font or style from elsewhere. */
@NullMarked
package io.braid.internal.bench.chart;

import org.jspecify.annotations.NullMarked;
