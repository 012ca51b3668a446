package io.braid.internal.bench;

import java.lang.management.ManagementFactory;
import java.util.Locale;

/** Lines on stderr that say how far the benchmark is, and how long it has taken. */
final class Progress {
    private Progress() {}

    static void say(String system, String scenario, String what) {
        long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1000;
        System.err.printf(Locale.ROOT, "%3d:%02d %s %s: %s%n", seconds / 60, seconds % 60, system, scenario, what);
    }

    static void rate(String system, String scenario, String phase, double recordsPerSecond) {
        say(system, scenario, String.format(Locale.ROOT, "%s, %,.0f records/s", phase, recordsPerSecond));
    }
}
