package io.braid.internal.node.view;

import io.braid.client.Start;
import io.braid.internal.protocol.Units;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** Reads a place in a lane, such as the value of {@code --from}. */
public final class StartText {
    private StartText() {}

    /** Throws an {@link IllegalArgumentException} whose message is fit for users. */
    public static Start parse(String typed) {
        String text = typed.strip().toUpperCase(Locale.ROOT);
        try {
            return switch (text) {
                case "EARLIEST" -> Start.earliest();
                case "LATEST" -> Start.latest();
                default -> text.matches("-?\\d+") ? counted(text) : Start.time(time(text));
            };
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("'" + typed + "' is not a place to start. Write earliest, latest, an"
                    + " offset, -N for the last N records, a time such as 2031-05-04T12:00:00Z,"
                    + " or an age such as 15m.");
        }
    }

    private static Start counted(String text) {
        return text.startsWith("-")
                ? Start.last(Long.parseLong(text.substring(1)))
                : Start.offset(Long.parseLong(text));
    }

    /** A date or a time without a zone is local. */
    private static Instant time(String text) {
        if (!text.matches("\\d{4}-.*")) {
            return Instant.now().minus(Units.parseDuration(text.startsWith("-") ? text.substring(1) : text));
        }
        if (text.matches("[\\d-]+")) {
            return LocalDate.parse(text).atStartOfDay(ZoneId.systemDefault()).toInstant();
        }
        TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
        return Instant.from(time instanceof LocalDateTime local ? local.atZone(ZoneId.systemDefault()) : time);
    }
}
