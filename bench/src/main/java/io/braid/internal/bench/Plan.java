package io.braid.internal.bench;

import java.time.Duration;

/**
 * How often and how long to measure.
 *
 * @param leadIn load before each run that is not measured, while new clients and streams settle
 */
record Plan(int runs, Duration leadIn, Duration duration) {

    Duration loadPerRun() {
        return leadIn.plus(duration);
    }
}
