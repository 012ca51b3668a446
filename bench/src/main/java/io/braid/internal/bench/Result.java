package io.braid.internal.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The runs of one scenario on one system.
 *
 * @param warm false when a warm-up ended while the rate was still rising
 */
record Result(String scenario, String system, boolean warm, List<Run> runs) {

    Spread spread(ToDoubleFunction<Run> figure) {
        return Spread.of(runs, figure);
    }
}
