package io.braid.internal.cli.format;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Numbers and lists in sentences. */
public final class Words {
    private Words() {}

    /** "1 record", "1,024 records". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** The heading and a colon, and then each item indented on a line of its own. */
    public static String list(String heading, List<String> items) {
        return heading + ":\n  " + String.join("\n  ", items);
    }

    /** In its two largest units. */
    public static String age(Duration age) {
        if (age.toDays() > 0) {
            return age.toDays() + "d" + age.toHoursPart() + "h";
        } else if (age.toHours() > 0) {
            return age.toHours() + "h" + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m" : "") + age.toSecondsPart() + "s";
    }
}
