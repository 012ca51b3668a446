package io.braid.internal.node.settings;

import io.braid.internal.protocol.Units;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;

/**
 * The declaration of one setting. All but the parser is text for the reference page.
 *
 * @param parser throws an {@link IllegalArgumentException} with a sentence for users when the text is not in range
 */
record Setting<T>(
        String key, String type, String defaultValue, String range, String meaning, Function<String, T> parser) {
    static final String VARIABLE_PREFIX = "BRAID_";

    static Setting<Integer> number(String key, String defaultValue, int min, int max, String meaning) {
        String range = min + " to " + max;
        return new Setting<>(key, "number", defaultValue, range, meaning, text -> {
            if (!text.matches("[+-]?\\d{1,18}")) {
                throw new IllegalArgumentException(
                        "'" + text + "' is not a whole number. Write one from " + range + ".");
            }
            return within(text, Long.parseLong(text), (long) min, (long) max, range)
                    .intValue();
        });
    }

    static Setting<Long> size(String key, String defaultValue, String min, String max, String meaning) {
        return quantity(key, "size", defaultValue, min, max, meaning, Units::parseBytes);
    }

    /** Its default, {@code none}, reads as 0. */
    static Setting<Long> sizeOrNone(String key, String min, String max, String meaning) {
        Setting<Long> size = size(key, "none", min, max, meaning);
        Function<String, Long> parser = text -> text.equalsIgnoreCase(size.defaultValue) ? 0L : size.parser.apply(text);
        return new Setting<>(key, size.type, size.defaultValue, size.range, meaning, parser);
    }

    static Setting<Duration> time(String key, String defaultValue, String min, String max, String meaning) {
        return quantity(key, "time", defaultValue, min, max, meaning, Units::parseDuration);
    }

    static Setting<Boolean> flag(String key, boolean defaultValue, String meaning) {
        return new Setting<>(key, "flag", String.valueOf(defaultValue), "true, false", meaning, Parsers::flag);
    }

    String variable() {
        return VARIABLE_PREFIX + key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    private static <T extends Comparable<T>> Setting<T> quantity(
            String key,
            String type,
            String defaultValue,
            String min,
            String max,
            String meaning,
            Function<String, T> parser) {
        String range = min + " to " + max;
        return new Setting<>(
                key,
                type,
                defaultValue,
                range,
                meaning,
                text -> within(text, parser.apply(text), parser.apply(min), parser.apply(max), range));
    }

    private static <T extends Comparable<T>> T within(String text, T value, T min, T max, String range) {
        if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw new IllegalArgumentException("'" + text + "' is out of range. Use a value from " + range + ".");
        }
        return value;
    }
}
