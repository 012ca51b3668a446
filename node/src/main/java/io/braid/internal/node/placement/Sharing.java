package io.braid.internal.node.placement;

import java.util.Arrays;

/** The bytes that have lately passed between each pair of cores. Each period counts 3/4 as much as the next. */
final class Sharing {
    private static final double AGING = 0.75;

    private final Crossings crossings;
    private final long[][] counted;
    private final double[][] matrix;
    private volatile double crossedShare;

    Sharing(Crossings crossings) {
        this.crossings = crossings;
        this.counted = new long[crossings.cores()][crossings.cores()];
        this.matrix = new double[crossings.cores()][crossings.cores()];
    }

    void endPeriod() {
        for (double[] row : matrix) {
            Arrays.setAll(row, other -> row[other] * AGING);
        }
        long all = 0;
        long crossed = 0;
        for (int from = 0; from < matrix.length; from++) {
            for (int owner = 0; owner < matrix.length; owner++) {
                long bytes = crossings.bytes(from, owner) - counted[from][owner];
                counted[from][owner] += bytes;
                all += bytes;
                if (from != owner) {
                    crossed += bytes;
                    matrix[from][owner] += (double) bytes;
                    matrix[owner][from] += (double) bytes;
                }
            }
        }
        crossedShare = all == 0 ? 0 : (double) crossed / all;
    }

    /** Symmetric, with an empty diagonal. */
    double[][] matrix() {
        return matrix;
    }

    /** In the last period alone. For any thread. */
    double crossedShare() {
        return crossedShare;
    }
}
