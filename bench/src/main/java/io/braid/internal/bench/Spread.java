package io.braid.internal.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The median and range of one figure over several runs. */
record Spread(double median, double least, double most) {

    static <T> Spread of(List<T> runs, ToDoubleFunction<T> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        return new Spread(median, sorted[0], sorted[sorted.length - 1]);
    }
}
