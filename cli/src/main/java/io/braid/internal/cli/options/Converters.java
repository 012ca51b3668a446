package io.braid.internal.cli.options;

import io.braid.internal.protocol.Units;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Lets options take sizes and times with units. Name one as an option's {@code converter}. */
public final class Converters {
    private Converters() {}

    /** Turns the sentence of a parser's {@link IllegalArgumentException} into a usage error. */
    public static <T> T parse(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** A size, for an {@code int} option. */
    public static final class Size implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            long bytes = parse(text, Units::parseBytes);
            if (bytes > Integer.MAX_VALUE) {
                throw new TypeConversionException("'" + text + "' is too large.");
            }
            return (int) bytes;
        }
    }

    /** A regular expression for stream names. */
    public static final class Regex implements ITypeConverter<Pattern> {
        @Override
        public Pattern convert(String text) {
            try {
                return Pattern.compile(text);
            } catch (PatternSyntaxException e) {
                throw new TypeConversionException("'" + text + "' is not a regular expression (" + e.getDescription()
                        + "). Write one that matches whole names, such as 'clicks-.*'.");
            }
        }
    }

    public static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return parse(text, Units::parseDuration);
        }
    }
}
