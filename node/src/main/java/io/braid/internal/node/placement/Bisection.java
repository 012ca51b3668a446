package io.braid.internal.node.placement;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts some cores into two sides with few bytes between them: it grows a side from a seed, and then swaps pairs. */
final class Bisection {
    private static final int MAX_SEEDS = 8;

    private final double[][] sharing;
    private final List<Integer> cores;
    private final boolean[] inside;

    /** By position in {@code cores}: a core's bytes with the inside, less those with the outside. */
    private final double[] pull;

    Bisection(double[][] sharing, List<Integer> cores) {
        this.sharing = sharing;
        this.cores = cores;
        this.inside = new boolean[cores.size()];
        this.pull = new double[cores.size()];
    }

    List<Integer> side(int size) {
        List<Integer> best = List.of();
        double leastCut = Double.POSITIVE_INFINITY;
        int seeds = Math.min(MAX_SEEDS, cores.size());
        for (int seed = 0; seed < seeds; seed++) {
            grow(seed * cores.size() / seeds, size);
            int swaps = 0;
            while (swaps < cores.size() && swapBestPair()) {
                swaps++;
            }
            double cut = positions(true)
                    .mapToDouble(in ->
                            positions(false).mapToDouble(out -> bytes(in, out)).sum())
                    .sum();
            if (cut < leastCut) {
                leastCut = cut;
                best = positions(true).mapToObj(cores::get).toList();
            }
        }
        return best;
    }

    private void grow(int seed, int size) {
        Arrays.fill(inside, false);
        Arrays.setAll(
                pull,
                at -> -positions(false).mapToDouble(other -> bytes(at, other)).sum());
        flip(seed);
        for (int count = 1; count < size; count++) {
            flip(positions(false)
                    .reduce((one, other) -> pull[other] > pull[one] ? other : one)
                    .orElseThrow());
        }
    }

    private boolean swapBestPair() {
        double bestGain = 0;
        int leaving = -1;
        int entering = -1;
        int[] outside = positions(false).toArray();
        for (int in : positions(true).toArray()) {
            for (int out : outside) {
                double gain = pull[out] - pull[in] - 2 * bytes(in, out);
                if (gain > bestGain) {
                    bestGain = gain;
                    leaving = in;
                    entering = out;
                }
            }
        }
        if (leaving >= 0) {
            flip(leaving);
            flip(entering);
        }
        return leaving >= 0;
    }

    private void flip(int at) {
        inside[at] = !inside[at];
        for (int other = 0; other < pull.length; other++) {
            pull[other] += (inside[at] ? 2 : -2) * bytes(at, other);
        }
    }

    private IntStream positions(boolean within) {
        return IntStream.range(0, cores.size()).filter(at -> inside[at] == within);
    }

    private double bytes(int one, int other) {
        return sharing[cores.get(one)][cores.get(other)];
    }
}
