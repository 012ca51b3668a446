package io.braid.internal.protocol;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and times as people write them: {@code 128MiB}, {@code 1.5 GB}, {@code 7d}, in any letter case. */
public final class Units {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-z]*)");
    private static final Map<String, Long> BYTES = Map.ofEntries(
            Map.entry("", 1L),
            Map.entry("b", 1L),
            Map.entry("k", 1L << 10),
            Map.entry("kib", 1L << 10),
            Map.entry("kb", 1_000L),
            Map.entry("m", 1L << 20),
            Map.entry("mib", 1L << 20),
            Map.entry("mb", 1_000_000L),
            Map.entry("g", 1L << 30),
            Map.entry("gib", 1L << 30),
            Map.entry("gb", 1_000_000_000L),
            Map.entry("t", 1L << 40),
            Map.entry("tib", 1L << 40),
            Map.entry("tb", 1_000_000_000_000L));
    private static final Map<String, Long> NANOS = Map.of(
            "us", TimeUnit.MICROSECONDS.toNanos(1),
            "ms", TimeUnit.MILLISECONDS.toNanos(1),
            "s", TimeUnit.SECONDS.toNanos(1),
            "m", TimeUnit.MINUTES.toNanos(1),
            "min", TimeUnit.MINUTES.toNanos(1),
            "h", TimeUnit.HOURS.toNanos(1),
            "d", TimeUnit.DAYS.toNanos(1));
    private static final List<String> BINARY_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

    private Units() {}

    /** Throws an {@link IllegalArgumentException} whose message is fit for users. */
    public static long parseBytes(String text) {
        return parse(text, BYTES, "a size. Write one such as 512, 64KiB, 128MiB or 10GB.");
    }

    /** Throws an {@link IllegalArgumentException} whose message is fit for users. */
    public static Duration parseDuration(String text) {
        if (text.strip().equals("0")) {
            return Duration.ZERO;
        }
        return Duration.ofNanos(parse(text, NANOS, "a time. Write one with a unit, such as 500ms, 30s, 5m, 2h or 7d."));
    }

    public static String formatBytes(long bytes) {
        int unit = Math.min(BINARY_UNITS.size() - 1, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
        long size = 1L << (10 * unit);
        return bytes % size == 0
                ? bytes / size + " " + BINARY_UNITS.get(unit)
                : String.format(Locale.ROOT, "%.1f %s", (double) bytes / size, BINARY_UNITS.get(unit));
    }

    private static long parse(String text, Map<String, Long> units, String expected) {
        Matcher quantity = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        Long unit = quantity.matches() ? units.get(quantity.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException("'" + text + "' is not " + expected);
        }
        BigDecimal value = new BigDecimal(quantity.group(1)).multiply(BigDecimal.valueOf(unit));
        if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException("'" + text + "' is too large.");
        }
        return value.longValue();
    }
}
