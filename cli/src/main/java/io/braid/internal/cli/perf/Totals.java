package io.braid.internal.cli.perf;

import org.jspecify.annotations.Nullable;

/**
 * The account of a whole load, warm-up included, after reading it back.
 *
 * @param missing acknowledged records that could not be read
 * @param surplus records read beyond those sent
 */
public record Totals(
        long acknowledged,
        long failed,
        long missing,
        long surplus,
        @Nullable Throwable firstFailure) {

    /** Throws unless every record was acknowledged, and each lane gave back as many as it took. */
    public void requireComplete() {
        if (missing > 0) {
            throw new LoadException("%d of %d acknowledged records could not be read back within %d s."
                    .formatted(missing, acknowledged, ConsumerLoop.PATIENCE.toSeconds()));
        }
        if (surplus > 0) {
            throw new LoadException("%d more records were read back than were sent.".formatted(surplus));
        }
        if (firstFailure != null) {
            throw new LoadException(
                    "%d records were acknowledged and %d failed".formatted(acknowledged, failed), firstFailure);
        }
    }
}
